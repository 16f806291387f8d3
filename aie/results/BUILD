load("//tools/build:defs.bzl", "PROJECT", "PUBLIC", "pmukit_fuzzer", "pmukit_library", "pmukit_test")

pmukit_library(
    name = "layout",
    deps = [
        "//aie:device",
        "//aie/ct:explain",
        "//aie/ct:script",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "run",
    deps = [
        ":layout",
        "//aie/ct:script",
        "//common/base:status_macros",
        "//common/text:quote",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "result_file",
    deps = [
        ":layout",
        ":run",
        "//aie/ct:script",
        "//common/base:status_macros",
        "//common/io:text_file",
        "//common/text:json_walk",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "analysis",
    hdrs = [
        "analysis.h",
        "timeline.h",
        "usage.h",
    ],
    visibility = PUBLIC,
    deps = [
        ":layout",
        ":result_file",
        ":run",
        "//aie:device",
        "//aie:names",
        "//aie/ct:check",
        "//aie/ct:script",
        "//common/base:status_macros",
        "//common/io:input",
        "//common/io:text_file",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "tables",
    visibility = ["//tools/aie:__pkg__"],
    deps = [
        ":analysis",
        "//aie:family",
        "//aie:names",
        "//common/table:report",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

pmukit_library(
    name = "report",
    visibility = PUBLIC,
    deps = [
        ":analysis",
        ":tables",
        "//common/table:render",
        "//common/table:report_format",
    ],
)

pmukit_library(
    name = "page",
    visibility = PUBLIC,
    deps = [
        ":analysis",
        "//common/table:axes",
        "//common/table:html",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

pmukit_library(
    name = "test_results",
    testonly = True,
    visibility = PROJECT,
    deps = [
        "//aie:selection",
        "//aie/ct:writer",
        "//common/base:test_status",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_test(
    name = "analysis_test",
    deps = [
        ":analysis",
        ":page",
        ":test_results",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_fuzzer(
    name = "analysis_fuzzer",
    deps = [
        ":analysis",
        ":page",
        ":test_results",
    ],
)
