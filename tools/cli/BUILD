load("//tools/build:defs.bzl", "PROJECT", "pmukit_library", "pmukit_test")

pmukit_library(
    name = "cli",
    files = ["*"],
    visibility = PROJECT,
    deps = [
        "//common/base:status_macros",
        "//common/document",
        "//common/io:descriptor",
        "//common/io:output",
        "//common/registers",
        "//common/registers:codec",
        "//common/registers:lookup",
        "//common/text",
        "//common/text:finding",
        "//common/web",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
        "@cli11",
        "@re2",
    ],
)

pmukit_test(
    name = "out_of_memory_test",
    tags = ["no-asan"],
    deps = [
        ":cli",
        "//common/io:test_files",
    ],
)
