load("//tools/build:defs.bzl", "PUBLIC", "pmukit_library", "pmukit_test")

pmukit_library(
    name = "significance",
)

pmukit_library(
    name = "lasting_key",
    deps = [
        "//common/text:numbers",
        "//ibs/analysis",
        "//ibs/symbols:place",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "comparability",
    deps = [
        "//common/text:plain_text",
        "//ibs/analysis",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

pmukit_library(
    name = "diff",
    visibility = PUBLIC,
    deps = [
        ":comparability",
        ":lasting_key",
        ":significance",
        "//common/base:status_macros",
        "//ibs/analysis",
        "//ibs/analysis:report",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "tables",
    visibility = ["//tools/ibs:__pkg__"],
    deps = [
        ":diff",
        "//common/table:report",
        "//common/table:row_builder",
        "//ibs/analysis:group_tables",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

pmukit_library(
    name = "page",
    visibility = ["//tools/ibs:__pkg__"],
    deps = [
        ":diff",
        ":tables",
        "//common/table:html",
        "//common/text:short_name",
        "//ibs/analysis:page_text",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

pmukit_test(
    name = "diff_test",
    size = "medium",
    deps = [
        ":diff",
        ":significance",
        "//common/base:test_status",
        "//ibs:registers",
        "//ibs/testing:capture_writer",
    ],
)
