load("//tools/build:defs.bzl", "PUBLIC", "pmukit_library", "pmukit_test")

pmukit_library(
    name = "layout",
    but = [
        "report",
        "tables",
    ],
    files = ["*"],
    visibility = PUBLIC,
    deps = [
        "//common/base:status_macros",
        "//common/document",
        "//common/text",
        "//ibs/advice",
        "//ibs/analysis",
        "//ibs/profile",
        "//ibs/symbols:symbol_source",
        "//ibs/tally",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

pmukit_library(
    name = "report",
    files = [
        "report",
        "tables",
    ],
    visibility = PUBLIC,
    deps = [
        ":layout",
        "//common/base:status_macros",
        "//common/document",
        "//ibs/advice",
        "//ibs/profile",
        "//ibs/report",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

pmukit_test(
    name = "advisor_test",
    deps = [":layout"],
)

pmukit_test(
    name = "layout_test",
    deps = [
        ":layout",
        "//common/base:test_status",
        "//ibs/testing:built_program",
    ],
)
