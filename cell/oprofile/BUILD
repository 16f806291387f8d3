load("//tools/build:defs.bzl", "PUBLIC", "pmukit_fuzzer", "pmukit_library", "pmukit_test")

pmukit_library(
    name = "catalog",
    files = [
        "catalog",
        "cell_masks",
        "line_parser",
        "loader",
    ],
    visibility = PUBLIC,
    deps = [
        "//common/base:status_macros",
        "//common/io:input",
        "//common/io:text_file",
        "//common/text",
        "//common/text:finding",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "lint",
    visibility = PUBLIC,
    deps = [
        ":catalog",
        "//common/base:status_macros",
        "//common/text",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_test(
    name = "catalog_test",
    deps = [
        ":catalog",
        ":lint",
        "//common/base:test_status",
        "//common/io:test_files",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_fuzzer(
    name = "loader_fuzzer",
    deps = [
        ":catalog",
        ":lint",
        "@abseil-cpp//absl/strings",
    ],
)
