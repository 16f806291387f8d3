load("//tools/build:defs.bzl", "PUBLIC", "pmukit_library", "pmukit_test")

pmukit_library(
    name = "diff",
    files = ["*"],
    visibility = PUBLIC,
    deps = [
        "//common/base:status_macros",
        "//common/document",
        "//common/text",
        "//common/web",
        "//ibs/analysis",
        "//ibs/profile",
        "//ibs/report",
        "//ibs/tally",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

pmukit_test(
    name = "diff_test",
    size = "medium",
    deps = [
        ":diff",
        "//common/base:test_status",
        "//ibs:registers",
        "//ibs/symbols:symbol_source",
        "//ibs/testing:capture_writer",
        "@abseil-cpp//absl/strings",
    ],
)
