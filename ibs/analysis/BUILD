load("//tools/build:defs.bzl", "PROJECT", "PUBLIC", "pmukit_fuzzer", "pmukit_library", "pmukit_test")

pmukit_library(
    name = "measures",
    visibility = PUBLIC,
)

pmukit_library(
    name = "facts",
    hdrs = [
        "data_src.h",
        "facts.h",
    ],
    deps = [
        ":measures",
        "//common/registers",
        "//ibs:recognizer",
        "//ibs:registers",
        "//ibs:sample",
        "//ibs/perfdata:record",
    ],
)

pmukit_library(
    name = "histogram",
    visibility = PUBLIC,
)

pmukit_test(
    name = "histogram_test",
    deps = [
        ":histogram",
    ],
)

pmukit_library(
    name = "selection",
    visibility = PUBLIC,
    deps = [
        "//ibs/symbols:symbol_source",
    ],
)

pmukit_library(
    name = "sample_stream",
    deps = [
        ":selection",
        "//common/base:endian",
        "//common/base:pipeline",
        "//common/base:status_macros",
        "//ibs:capture",
        "//ibs/symbols:locator",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "analysis",
    srcs = [
        "analysis.cc",
        "bias.cc",
        "sharing.cc",
        "view_result.cc",
    ],
    hdrs = [
        "analysis.h",
        "bias.h",
        "sharing.h",
        "tally.h",
        "timeline.h",
        "view_result.h",
    ],
    visibility = PUBLIC,
    deps = [
        ":facts",
        ":histogram",
        ":measures",
        ":sample_stream",
        ":selection",
        "//common/base:status_macros",
        "//ibs:capture",
        "//ibs:registers",
        "//ibs:sample",
        "//ibs/symbols:site",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "export",
    srcs = [
        "export_rows.cc",
        "export_stacks.cc",
        "pprof.cc",
    ],
    hdrs = [
        "columns.h",
        "export.h",
        "stacks.h",
    ],
    visibility = PUBLIC,
    deps = [
        ":facts",
        ":sample_stream",
        ":selection",
        "//common/base:status_macros",
        "//common/registers",
        "//common/table:render",
        "//common/text:quote",
        "//common/text:text_writer",
        "//common/text:utf8",
        "//ibs:capture",
        "//ibs:sample",
        "//ibs/symbols:site",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/types:span",
    ],
)

pmukit_library(
    name = "tables",
    visibility = PROJECT,
    deps = [
        ":analysis",
        "//common/table:report",
        "//common/text:numbers",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

pmukit_library(
    name = "page",
    visibility = PUBLIC,
    deps = [
        ":analysis",
        ":tables",
        "//common/table:axes",
        "//common/table:html",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

pmukit_test(
    name = "analysis_test",
    deps = [
        ":analysis",
        ":export",
        ":facts",
        "//common/base:test_status",
        "//ibs/testing:program",
    ],
)

pmukit_fuzzer(
    name = "analysis_fuzzer",
    deps = [
        ":export",
        ":page",
    ],
)

pmukit_test(
    name = "threads_test",
    deps = [
        ":analysis",
        ":export",
        "//common/base:test_status",
        "//common/io:test_files",
        "//ibs:dump",
        "//ibs/testing:program",
        "@abseil-cpp//absl/strings",
    ],
)
