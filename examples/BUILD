load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//tools/build:defs.bzl", "pmukit_test")

package(default_visibility = [
    "//:__pkg__",
    "//tests:__pkg__",
])

# Nothing in these was measured. The captures are from `//ibs/testing:make_capture 400` and
# `3000 program zstd`, and the result
# has invented counts for `aie ct --columns 2` on the control code. The AI Engine's
# trace buffer has invented frames for the design.
filegroup(
    name = "inputs",
    srcs = [
        "aie_runtime_control0.asm",
        "catalog/events",
        "perf-4100.map",
        "synthetic-aie-buffer.txt",
        "synthetic-aie-profile.csv",
        "synthetic-join.data",
        "synthetic-result.json",
        "synthetic-spu-trace.txt",
        "synthetic-zen4.data",
        "traced-design.mlir",
    ],
)

filegroup(
    name = "sources",
    srcs = glob(["*.cc"]),
)

cc_binary(
    name = "dram_loads",
    srcs = ["dram_loads.cc"],
    deps = ["//ibs:capture"],
)

pmukit_test(
    name = "snippets_test",
    data = [":inputs"],
    deps = [
        "//aie:plan",
        "//aie:selection",
        "//aie/ct:writer",
        "//aie/results:page",
        "//aie/results:report",
        "//aie/trace:design_reader",
        "//aie/trace:summary",
        "//cell:describe",
        "//cell:run",
        "//common/registers",
        "//ebb/runtime:probe",
        "//ebb/runtime:sampler",
        "//ibs:config",
        "//ibs:perf_event",
        "//ibs:sample",
        "//ibs/analysis",
        "//ibs/annotate",
        "//ibs/diff",
        "//ibs/layout",
        "//ibs/perfdata:reader",
        "//ibs/perfdata:record",
        "//ibs/symbols:file_symbols",
        "//ibs/testing:capture_writer",
    ],
)

cc_binary(
    name = "flights",
    srcs = ["flights.cc"],
)

cc_binary(
    name = "hottest_functions",
    srcs = ["hottest_functions.cc"],
    deps = [
        "//ebb/runtime:profiler",
        "@abseil-cpp//absl/debugging:symbolize",
    ],
)
