load("//tools/build:defs.bzl", "PUBLIC", "pmukit_library", "pmukit_test")

pmukit_library(
    name = "annotate",
    files = ["*"],
    visibility = PUBLIC,
    deps = [
        "//common/access:values",
        "//common/base",
        "//common/base:status_macros",
        "//common/document",
        "//common/io:text_file",
        "//common/io:user_access",
        "//common/text",
        "//ibs/analysis",
        "//ibs/profile",
        "//ibs/report",
        "//ibs/symbols:symbol_source",
        "//ibs/tally",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_test(
    name = "annotate_test",
    deps = [
        ":annotate",
        "//common/base:test_status",
        "//ibs/testing:built_program",
    ],
)
