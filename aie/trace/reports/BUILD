load("//tools/build:defs.bzl", "pmukit_fuzzer", "pmukit_library", "pmukit_test")
load("//tools/build:embed.bzl", "pmukit_embed")

pmukit_library(
    name = "summary",
    files = [
        "call_groups",
        "division",
        "summary",
        "tally",
        "word_cache",
    ],
    visibility = [
        "//aie/trace:__pkg__",
        "//bench:__pkg__",
        "//tools/aie:__pkg__",
    ],
    deps = [
        "//aie:device",
        "//aie:names",
        "//aie/trace/decoding:packets",
        "//aie/trace/decoding:registers",
        "//aie/trace/decoding:timeline",
        "//aie/trace/decoding:trace",
        "//aie/trace/decoding:unit",
        "//aie/trace/decoding:wording",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

pmukit_library(
    name = "report",
    files = [
        "bottleneck",
        "host_time",
        "report",
    ],
    visibility = [
        "//aie/trace:__pkg__",
        "//tests:__pkg__",
        "//tools/aie:__pkg__",
    ],
    deps = [
        ":summary",
        "//aie:family",
        "//aie:names",
        "//aie/trace/decoding:design",
        "//aie/trace/decoding:trace",
        "//aie/trace/decoding:unit",
        "//aie/trace/decoding:wording",
        "//common/document",
        "//common/text",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

pmukit_library(
    name = "export",
    files = [
        "export",
        "mlir_aie_export",
    ],
    visibility = [
        "//aie/trace:__pkg__",
        "//bench:__pkg__",
        "//tools/aie:__pkg__",
    ],
    deps = [
        "//aie:family",
        "//aie:names",
        "//aie/trace/decoding:timeline",
        "//aie/trace/decoding:trace",
        "//aie/trace/decoding:wording",
        "//common/base:status_macros",
        "//common/document",
        "//common/io:buffered_writer",
        "//common/text",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

pmukit_library(
    name = "page",
    files = [
        "page",
        "timeline_widget",
    ],
    visibility = ["//tools/aie:__pkg__"],
    deps = [
        ":embedded",
        ":report",
        ":summary",
        "//aie/trace/decoding:timeline",
        "//aie/trace/decoding:trace",
        "//common/document",
        "//common/web",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "test_outputs",
    testonly = True,
    deps = [
        ":export",
        ":report",
        ":summary",
        "//aie/trace/decoding:spans",
        "//aie/trace/decoding:test_traces",
        "//common/base:test_status",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_embed(
    name = "embedded",
    srcs = [
        "timeline.css",
        "timeline.html",
        "timeline.js",
    ],
)

pmukit_test(
    name = "damage_test",
    deps = [
        ":summary",
        ":test_outputs",
        "//aie/trace/decoding:test_traces",
        "//common/base:test_status",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_test(
    name = "export_test",
    deps = [
        ":export",
        ":summary",
        ":test_outputs",
        "//aie/trace/decoding:test_traces",
        "//common/base:test_status",
        "@abseil-cpp//absl/strings",
        "@nlohmann_json//:json",
    ],
)

pmukit_test(
    name = "matching_test",
    deps = [
        ":summary",
        ":test_outputs",
        "//aie/trace/decoding:test_traces",
        "//aie/trace/designs:design_reader",
        "//common/base:test_status",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_test(
    name = "parser_faults_test",
    deps = [
        ":export",
        ":report",
        ":summary",
        ":test_outputs",
        "//aie/trace/decoding:spans",
        "//aie/trace/decoding:test_traces",
        "@nlohmann_json//:json",
    ],
)

pmukit_test(
    name = "report_test",
    deps = [
        ":report",
        ":test_outputs",
        "//aie/trace/decoding:test_traces",
        "@abseil-cpp//absl/strings",
        "@nlohmann_json//:json",
    ],
)

pmukit_test(
    name = "summary_test",
    deps = [
        ":export",
        ":report",
        ":summary",
        ":test_outputs",
        "//aie/trace/decoding:spans",
        "//aie/trace/decoding:test_traces",
        "@nlohmann_json//:json",
    ],
)

pmukit_fuzzer(
    name = "trace_fuzzer",
    deps = [
        ":export",
        ":page",
        ":summary",
        "//aie/trace/decoding:spans",
        "//aie/trace/decoding:test_traces",
    ],
)
