load("//tools/build:defs.bzl", "PUBLIC", "pmukit_fuzzer", "pmukit_library", "pmukit_test")

pmukit_library(
    name = "ibs",
    visibility = PUBLIC,
    deps = [
        ":core",
        "//ibs/analysis",
        "//ibs/analysis:export",
        "//ibs/analysis:page",
        "//ibs/analysis:report",
        "//ibs/annotate",
        "//ibs/diff",
        "//ibs/layout",
        "//ibs/layout:report",
        "//ibs/symbols:file_symbols",
    ],
)

# What needs no ELF or JSON library.
pmukit_library(
    name = "core",
    visibility = PUBLIC,
    deps = [
        ":capture",
        ":config",
        ":dump",
        ":family",
        ":perf_event",
        ":registers",
        ":sample",
        ":summary",
    ],
)

pmukit_library(
    name = "registers",
    files = [
        "cpu",
        "generation",
        "registers",
    ],
    visibility = PUBLIC,
    deps = ["//common/registers"],
)

pmukit_library(
    name = "family",
    visibility = PUBLIC,
    deps = [
        ":registers",
        "//common/base:status_macros",
        "//common/registers",
        "//common/registers:lookup",
        "@abseil-cpp//absl/status:statusor",
    ],
)

pmukit_library(
    name = "sample",
    files = [
        "fetch_sample",
        "op_sample",
        "payload",
        "sample_values",
    ],
    visibility = PUBLIC,
    deps = [
        ":registers",
        "//common/base",
    ],
)

pmukit_library(
    name = "config",
    visibility = PUBLIC,
    deps = [
        ":registers",
        "//common/base:packed",
    ],
)

pmukit_library(
    name = "perf_event",
    visibility = PUBLIC,
    deps = [
        ":config",
        ":family",
        ":registers",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "recognizer",
    visibility = ["//ibs/stream:__pkg__"],
    deps = [
        ":family",
        ":registers",
        ":sample",
        "//common/text",
        "//ibs/perfdata:reader",
        "//ibs/perfdata:record",
        "@abseil-cpp//absl/strings",
        "@re2",
    ],
)

pmukit_library(
    name = "capture",
    visibility = PUBLIC,
    deps = [
        ":recognizer",
        ":registers",
        ":sample",
        "//common/base",
        "//ibs/perfdata:reader",
        "//ibs/perfdata:record",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
    ],
)

pmukit_library(
    name = "perf_version",
    visibility = PUBLIC,
)

pmukit_library(
    name = "dump",
    files = [
        "dump",
        "perf_line",
        "perf_text",
    ],
    visibility = PUBLIC,
    deps = [
        ":capture",
        ":perf_version",
        ":recognizer",
        ":registers",
        ":sample",
        "//common/base",
        "//common/base:status_macros",
        "//common/registers",
        "//common/text",
        "//ibs/perfdata:record",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "summary",
    visibility = PUBLIC,
    deps = [
        ":capture",
        ":registers",
        "//common/base:status_macros",
        "@abseil-cpp//absl/status:statusor",
    ],
)

pmukit_test(
    name = "sample_test",
    deps = [
        ":sample",
        "//ibs/testing:capture_writer",
    ],
)

pmukit_test(
    name = "config_test",
    deps = [
        ":config",
        ":family",
        ":perf_event",
        "//common/base:test_status",
        "//common/registers:codec",
    ],
)

pmukit_test(
    name = "capture_test",
    deps = [
        ":capture",
        ":summary",
        "//common/base:test_status",
        "//ibs/testing:capture_writer",
    ],
)

pmukit_test(
    name = "dump_test",
    deps = [
        ":dump",
        "//common/base:test_status",
        "//ibs/testing:synthetic",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_fuzzer(
    name = "dump_fuzzer",
    deps = [
        ":dump",
        ":summary",
    ],
)
