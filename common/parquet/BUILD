load("//tools/build:defs.bzl", "pmukit_library", "pmukit_test")

pmukit_library(
    name = "parquet",
    files = ["*"],
    visibility = ["//ibs/export:__pkg__"],
    deps = [
        "//common/base",
        "//common/base:status_macros",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
        "@zstd",
    ],
)

pmukit_test(
    name = "encodings_test",
    deps = [
        ":parquet",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "test_reader",
    testonly = True,
    visibility = [
        "//tests:__pkg__",
        "//tests/releases:__pkg__",
    ],
    deps = [
        "@abseil-cpp//absl/strings",
        "@zstd",
    ],
)

pmukit_library(
    name = "test_table",
    testonly = True,
    visibility = ["//tests:__pkg__"],
    deps = [
        ":parquet",
        "//common/base:test_status",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_test(
    name = "writer_test",
    deps = [
        ":parquet",
        ":test_reader",
        ":test_table",
        "//common/base:test_status",
    ],
)
