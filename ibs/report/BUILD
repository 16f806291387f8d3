load("//tools/build:defs.bzl", "PROJECT", "pmukit_library", "pmukit_test")

pmukit_library(
    name = "report",
    files = ["*"],
    visibility = PROJECT,
    deps = [
        "//common/base:status_macros",
        "//common/document",
        "//common/text",
        "//ibs/profile",
        "//ibs/sharing",
        "//ibs/tally",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

pmukit_test(
    name = "report_test",
    deps = [
        ":report",
        "//common/base:test_status",
        "//ibs/testing:built_program",
    ],
)
