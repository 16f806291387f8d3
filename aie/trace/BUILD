load("//tools/build:defs.bzl", "PUBLIC", "pmukit_fuzzer", "pmukit_library", "pmukit_test")
load("//tools/build:embed.bzl", "pmukit_embed")

pmukit_library(
    name = "registers",
    visibility = PUBLIC,
    deps = [
        "//aie:device",
        "//aie:trace_layouts",
        "//common/registers",
    ],
)

pmukit_library(
    name = "buffer",
    visibility = PUBLIC,
    deps = [
        "//common/base",
        "//common/base:status_macros",
        "//common/io:input",
        "//common/io:raw_input",
        "//common/text",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "packets",
    visibility = PUBLIC,
    deps = [
        ":buffer",
        ":registers",
        "@abseil-cpp//absl/status",
    ],
)

pmukit_library(
    name = "frames",
    visibility = PUBLIC,
    deps = [
        ":packets",
        ":registers",
        "//common/base",
    ],
)

pmukit_library(
    name = "encoder",
    visibility = PUBLIC,
    deps = [
        ":frames",
        ":packets",
        ":registers",
        "//aie:device",
        "//common/base",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "arrays",
    visibility = PUBLIC,
    deps = [
        ":registers",
        "//aie:device",
        "//aie:family",
        "//common/base:status_macros",
        "//common/text",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@re2",
    ],
)

pmukit_library(
    name = "wording",
    deps = [
        "//aie:device",
        "//aie:names",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "design",
    visibility = PUBLIC,
    deps = [
        ":registers",
        "//aie:device",
        "//common/text:finding",
    ],
)

pmukit_library(
    name = "unit",
    visibility = PUBLIC,
    deps = [
        ":design",
        ":registers",
        ":wording",
        "//aie:device",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "trace",
    files = [
        "decoder",
        "trace",
    ],
    visibility = PUBLIC,
    deps = [
        ":arrays",
        ":buffer",
        ":design",
        ":frames",
        ":packets",
        ":registers",
        ":unit",
        ":unit_decoder",
        ":wording",
        "//aie:device",
        "//common/base:status_macros",
        "//common/io:input",
        "//common/text",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "unit_decoder",
    deps = [
        ":frames",
        ":packets",
    ],
)

pmukit_library(
    name = "timeline",
    deps = [
        ":registers",
        ":trace",
        ":unit",
        ":unit_decoder",
    ],
)

pmukit_library(
    name = "spans",
    visibility = PUBLIC,
    deps = [
        ":timeline",
        ":trace",
        "@abseil-cpp//absl/functional:function_ref",
    ],
)

pmukit_library(
    name = "summary",
    visibility = PUBLIC,
    deps = [
        ":registers",
        ":timeline",
        ":trace",
        ":wording",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "report",
    files = [
        "bottleneck",
        "report",
    ],
    visibility = PUBLIC,
    deps = [
        ":arrays",
        ":summary",
        ":trace",
        ":unit",
        ":wording",
        "//aie:family",
        "//aie:names",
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
    visibility = PUBLIC,
    deps = [
        ":timeline",
        ":trace",
        ":wording",
        "//aie:names",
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
    visibility = ["//tools/aie:__pkg__"],
    deps = [
        ":embedded",
        ":report",
        ":summary",
        ":timeline",
        ":trace",
        "//common/document",
        "//common/web",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "event_names",
    visibility = ["//tests:__pkg__"],
    deps = [
        "//aie:device",
        "//aie:names",
        "//common/base:status_macros",
        "//common/registers",
        "//common/text",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "ports",
    deps = [
        "//aie:device",
        "//aie:events",
        "//common/registers",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "configuration",
    deps = [
        ":registers",
        ":wording",
        "//aie:device",
        "//common/text:finding",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "module_writer",
    deps = [
        ":configuration",
        ":ports",
        ":registers",
        "//aie:device",
    ],
)

pmukit_library(
    name = "meaning",
    deps = [
        ":configuration",
        ":design",
        ":event_names",
        ":ports",
        ":registers",
        "//aie:events",
        "//aie:names",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "mlir_tokens",
    deps = [
        "//common/text",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "declaration",
    deps = [
        ":configuration",
        ":event_names",
        ":mlir_tokens",
        ":module_writer",
        ":wording",
        "//aie:device",
        "//common/text",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "design_reader",
    files = [
        "check",
        "design_reader",
        "instruction_reader",
        "mlir_device",
        "mlir_reader",
        "readers",
        "xdp_reader",
    ],
    visibility = PUBLIC,
    deps = [
        ":arrays",
        ":buffer",
        ":configuration",
        ":declaration",
        ":design",
        ":event_names",
        ":meaning",
        ":mlir_tokens",
        ":module_writer",
        ":registers",
        ":wording",
        "//aie:device",
        "//aie:events",
        "//aie:family",
        "//common/base",
        "//common/base:status_macros",
        "//common/io:input",
        "//common/io:raw_input",
        "//common/io:text_file",
        "//common/text",
        "//common/text:finding",
        "//common/text:json_walk",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@re2",
    ],
)

pmukit_library(
    name = "plan",
    files = [
        "plan",
        "trace_sets",
        "unit_plan",
    ],
    visibility = PUBLIC,
    deps = [
        ":arrays",
        ":configuration",
        ":declaration",
        ":design",
        ":event_names",
        ":meaning",
        ":module_writer",
        ":ports",
        ":registers",
        ":wording",
        "//aie:device",
        "//aie:events",
        "//aie:names",
        "//common/base:status_macros",
        "//common/text",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
        "@re2",
    ],
)

pmukit_library(
    name = "test_traces",
    testonly = True,
    visibility = [
        "//bench:__pkg__",
        "//tests:__pkg__",
    ],
    deps = [
        ":design",
        ":design_reader",
        ":encoder",
        ":frames",
        ":trace",
        "//common/base:test_status",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "test_outputs",
    testonly = True,
    deps = [
        ":export",
        ":report",
        ":spans",
        ":summary",
        ":test_traces",
        "//common/base:test_status",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_test(
    name = "frames_test",
    deps = [
        ":buffer",
        ":frames",
        ":packets",
        ":test_traces",
        "//common/base:test_status",
        "//common/io:test_files",
    ],
)

pmukit_test(
    name = "parser_faults_test",
    deps = [
        ":export",
        ":report",
        ":spans",
        ":summary",
        ":test_outputs",
        ":test_traces",
        "@nlohmann_json//:json",
    ],
)

pmukit_test(
    name = "summary_test",
    deps = [
        ":export",
        ":report",
        ":spans",
        ":summary",
        ":test_outputs",
        ":test_traces",
        "@nlohmann_json//:json",
    ],
)

pmukit_test(
    name = "damage_test",
    deps = [
        ":summary",
        ":test_outputs",
        ":test_traces",
        "//common/base:test_status",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_test(
    name = "report_test",
    deps = [
        ":report",
        ":test_outputs",
        ":test_traces",
        "@abseil-cpp//absl/strings",
        "@nlohmann_json//:json",
    ],
)

pmukit_test(
    name = "export_test",
    deps = [
        ":export",
        ":summary",
        ":test_outputs",
        ":test_traces",
        "//common/base:test_status",
        "@abseil-cpp//absl/strings",
        "@nlohmann_json//:json",
    ],
)

pmukit_test(
    name = "design_reader_test",
    deps = [
        ":arrays",
        ":design_reader",
        ":plan",
        ":test_traces",
        "//common/base:test_status",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_fuzzer(
    name = "trace_fuzzer",
    deps = [
        ":export",
        ":page",
        ":spans",
        ":summary",
        ":test_traces",
    ],
)

pmukit_fuzzer(
    name = "design_fuzzer",
    deps = [
        ":design_reader",
        ":plan",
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
