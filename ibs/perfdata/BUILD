load("//tools/build:defs.bzl", "PUBLIC", "pmukit_fuzzer", "pmukit_library", "pmukit_test")

pmukit_library(
    name = "reader",
    but = [
        "cursor",
        "format",
        "gaps",
        "header",
        "record",
        "sample",
        "sample_layout",
    ],
    files = ["*"],
    visibility = PUBLIC,
    deps = [
        ":record",
        "//common/base",
        "//common/base:status_macros",
        "//common/io:input",
        "//common/io:raw_input",
        "//common/io:scratch_file",
        "//common/text",
        "@abseil-cpp//absl/cleanup",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@zstd",
    ],
)

pmukit_library(
    name = "record",
    files = [
        "cursor",
        "format",
        "gaps",
        "header",
        "record",
        "sample",
        "sample_layout",
    ],
    visibility = PUBLIC,
    deps = ["//common/base"],
)

pmukit_library(
    name = "test_writer",
    testonly = True,
    visibility = [
        "//ibs/heap:__pkg__",
        "//ibs/testing:__pkg__",
    ],
    deps = [
        "@abseil-cpp//absl/strings",
        "@zstd",
    ],
)

pmukit_library(
    name = "test_reading",
    testonly = True,
    deps = [
        ":reader",
        ":record",
        ":test_writer",
        "//common/base:test_status",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_test(
    name = "reader_test",
    deps = [
        ":reader",
        ":test_reading",
        "//common/io:test_files",
    ],
)

pmukit_test(
    name = "damage_test",
    deps = [
        ":test_reading",
        "//common/io:test_files",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_test(
    name = "sample_test",
    deps = [
        ":record",
        ":test_reading",
    ],
)

pmukit_test(
    name = "time_order_test",
    deps = [
        ":test_reading",
        "//common/io:test_files",
    ],
)

pmukit_fuzzer(
    name = "reader_fuzzer",
    deps = [
        ":reader",
        ":record",
    ],
)

pmukit_test(
    name = "directory_test",
    deps = [
        ":test_reading",
        "//common/io:test_files",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_test(
    name = "topology_test",
    deps = [
        ":test_reading",
        "@abseil-cpp//absl/strings",
    ],
)
