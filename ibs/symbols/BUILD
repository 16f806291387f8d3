load("//tools/build:defs.bzl", "PUBLIC", "pmukit_fuzzer", "pmukit_library", "pmukit_test")

pmukit_library(
    name = "file_symbols",
    but = [
        "binary_names",
        "namer",
        "place",
        "site",
        "symbol_source",
    ],
    files = ["*"],
    visibility = PUBLIC,
    deps = [
        ":symbol_source",
        "//common/access",
        "//common/base",
        "//common/base:status_macros",
        "//common/binary",
        "//common/io:input",
        "//common/io:text_file",
        "//common/io:user_access",
        "//common/text",
        "//ibs/profile",
        "//ibs/tasks",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/hash",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "symbol_source",
    files = [
        "binary_names",
        "symbol_source",
    ],
    visibility = PUBLIC,
    deps = [
        "//common/access:values",
        "//common/base",
        "//common/binary:values",
        "//ibs/profile",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "namer",
    files = [
        "namer",
        "place",
    ],
    visibility = [
        "//ibs/export:__pkg__",
        "//ibs/heap:__pkg__",
        "//ibs/page:__pkg__",
        "//ibs/stream:__pkg__",
        "//ibs/tally:__pkg__",
    ],
    deps = [
        ":symbol_source",
        "//common/base",
        "//common/base:status_macros",
        "//ibs/profile",
        "@abseil-cpp//absl/container:btree",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "site",
    visibility = PUBLIC,
    deps = ["//ibs/profile"],
)

pmukit_test(
    name = "symbols_test",
    deps = [
        ":file_symbols",
        "//common/base:test_status",
        "//common/io:test_files",
    ],
)

pmukit_fuzzer(
    name = "symbol_lists_fuzzer",
    deps = [":file_symbols"],
)
