load("//tools/build:defs.bzl", "PUBLIC", "pmukit_fuzzer", "pmukit_library", "pmukit_test")
load("//tools/build:embed.bzl", "pmukit_embed")

pmukit_library(
    name = "analysis",
    files = [
        "analysis",
        "history",
        "layout",
        "missing_probes",
        "origin",
        "profile_file",
        "profile_run",
        "result_file",
        "run",
        "stalls",
        "usage",
    ],
    visibility = PUBLIC,
    deps = [
        "//aie:device",
        "//aie:events",
        "//aie:family",
        "//aie:names",
        "//aie/ct:check",
        "//aie/ct:device_choice",
        "//aie/ct:explain",
        "//aie/ct:script",
        "//common/base:status_macros",
        "//common/io:input",
        "//common/io:text_file",
        "//common/text",
        "//common/text:json_walk",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
        "@re2",
    ],
)

pmukit_library(
    name = "report",
    files = [
        "comparison",
        "report",
    ],
    visibility = PUBLIC,
    deps = [
        ":analysis",
        "//aie:family",
        "//aie:names",
        "//common/document",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

pmukit_library(
    name = "page",
    files = [
        "charts",
        "heat_map",
        "page",
    ],
    visibility = PUBLIC,
    deps = [
        ":analysis",
        ":embedded",
        ":report",
        "//aie:device",
        "//aie:names",
        "//common/document",
        "//common/web",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

pmukit_library(
    name = "test_results",
    testonly = True,
    visibility = [
        "//aie:__pkg__",
        "//aie/ct:__pkg__",
        "//bench:__pkg__",
        "//tests:__pkg__",
    ],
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
        ":report",
        ":test_results",
        "@abseil-cpp//absl/strings",
        "@nlohmann_json//:json",
    ],
)

pmukit_test(
    name = "profile_test",
    deps = [
        ":analysis",
        ":report",
        "//common/base:test_status",
        "@abseil-cpp//absl/strings",
        "@nlohmann_json//:json",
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

pmukit_embed(
    name = "embedded",
    srcs = [
        "heat_map.css",
        "heat_map.html",
        "heat_map.js",
    ],
)
