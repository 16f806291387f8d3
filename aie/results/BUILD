load("//tools/build:defs.bzl", "PROJECT", "PUBLIC", "pmukit_fuzzer", "pmukit_library", "pmukit_test")

pmukit_library(
    name = "layout",
    deps = [
        "//aie:device",
        "//aie:events",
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
    name = "profile_file",
    deps = [
        "//aie:device",
        "//common/base:status_macros",
        "//common/io:text_file",
        "//common/text:quote",
        "//common/text:spaces",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@re2",
    ],
)

pmukit_library(
    name = "profile_run",
    deps = [
        ":layout",
        ":profile_file",
        ":run",
        "//aie:device",
        "//aie:events",
        "//aie:names",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "origin",
    deps = [
        ":profile_run",
        "//aie:device",
        "//aie:family",
        "//aie/ct:device_choice",
        "//aie/ct:script",
        "//common/base:status_macros",
        "//common/io:text_file",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "analysis",
    srcs = [
        "analysis.cc",
        "history.cc",
    ],
    hdrs = [
        "analysis.h",
        "history.h",
        "timeline.h",
        "usage.h",
    ],
    visibility = PUBLIC,
    deps = [
        ":layout",
        ":origin",
        ":profile_run",
        ":result_file",
        ":run",
        "//aie:device",
        "//aie:names",
        "//aie/ct:check",
        "//aie/ct:device_choice",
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
    name = "comparison",
    visibility = ["//tools/aie:__pkg__"],
    deps = [
        ":analysis",
        ":tables",
        "//aie:family",
        "//aie:names",
        "//common/table:report",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

pmukit_library(
    name = "charts",
    deps = [
        ":analysis",
        ":tables",
        "//aie:names",
        "//common/table:axes",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

pmukit_library(
    name = "report",
    visibility = PUBLIC,
    deps = [
        ":analysis",
        ":comparison",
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
        ":charts",
        ":tables",
        "//common/table:html",
        "@abseil-cpp//absl/strings",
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

pmukit_test(
    name = "profile_test",
    deps = [
        ":analysis",
        ":report",
        "//common/base:test_status",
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
