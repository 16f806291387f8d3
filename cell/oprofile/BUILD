load("//tools/build:defs.bzl", "PUBLIC", "pmukit_fuzzer", "pmukit_library", "pmukit_test")

pmukit_library(
    name = "catalog",
    srcs = [
        "catalog.cc",
        "cell_masks.cc",
        "line_parser.cc",
        "loader.cc",
    ],
    hdrs = [
        "catalog.h",
        "cell_masks.h",
        "line_parser.h",
        "loader.h",
    ],
    visibility = PUBLIC,
    deps = [
        "//common/base:status_macros",
        "//common/io:input",
        "//common/io:text_file",
        "//common/text:finding",
        "//common/text:numbers",
        "//common/text:quote",
        "//common/text:spaces",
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
        "//common/text:numbers",
        "//common/text:quote",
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
