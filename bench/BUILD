load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")
load("@rules_shell//shell:sh_binary.bzl", "sh_binary")
load("//tools/build:defs.bzl", "pmukit_library", "pmukit_test")
load("//tools/ppc64le:defs.bzl", "ppc64le_programs")

package(default_testonly = True)

pmukit_library(
    name = "hot_paths",
    files = [
        "aie_paths",
        "cell_paths",
        "core_paths",
        "ebb_paths",
        "hot_path",
        "ibs_answer_paths",
        "ibs_paths",
    ],
    deps = [
        ":real_code",
        "//aie:metric_sets",
        "//aie:tile_plan",
        "//aie/ct:check",
        "//aie/results:analysis",
        "//aie/results:test_results",
        "//aie/trace/decoding:test_traces",
        "//aie/trace/reports:export",
        "//aie/trace/reports:summary",
        "//cell:plan",
        "//cell:test_events",
        "//cell:trace_file",
        "//cell/oprofile:catalog",
        "//common/base:test_status",
        "//ebb:group",
        "//ebb:test_events",
        "//ibs:config",
        "//ibs:dump",
        "//ibs:registers",
        "//ibs:summary",
        "//ibs/advice",
        "//ibs/analysis",
        "//ibs/analysis:export",
        "//ibs/analysis:page",
        "//ibs/analysis:report",
        "//ibs/annotate",
        "//ibs/diff",
        "//ibs/heap:format",
        "//ibs/layout",
        "//ibs/layout:report",
        "//ibs/symbols:file_symbols",
        "//ibs/testing:capture_writer",
        "//ibs/testing:program",
        "//ibs/testing:synthetic",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
        "@google_benchmark//:benchmark",
    ],
)

pmukit_library(
    name = "real_code",
    data = [
        ":optimised_library",
        ":regex_library",
    ],
    deps = [
        "//common/base:test_status",
        "//common/binary",
        "//ibs/testing:capture_writer",
    ],
)

cc_binary(
    name = "regex_library",
    srcs = ["regex_library.cc"],
    copts = [
        "-O0",
        "-g",
    ],
    linkshared = True,
)

cc_binary(
    name = "optimised_library",
    srcs = ["regex_library.cc"],
    copts = ["-g"],
    linkshared = True,
)

cc_binary(
    name = "benchmarks",
    srcs = ["benchmarks.cc"],
    deps = [
        ":hot_paths",
        "//common/base:test_allocations",
        "@google_benchmark//:benchmark",
    ],
)

cc_binary(
    name = "count",
    srcs = ["count.cc"],
    deps = [
        ":hot_paths",
        "//common/base:test_allocations",
    ],
)

# The scripts are Python, but the offline build has no Python rules.
sh_binary(
    name = "gate",
    srcs = ["gate.py"],
    data = [":count"],
)

pmukit_test(
    name = "gate_test",
    size = "medium",
    data = [
        "baseline.json",
        ":gate",
    ],
    tags = [
        "external",
        "manual",
        "no-sandbox",
    ],
    visibility = ["//tests:__pkg__"],
    deps = ["//tests:shell"],
)

sh_binary(
    name = "peers",
    srcs = ["peers.py"],
    data = [
        "ebb_paflib_cost.cc",
        "ebb_side_by_side.sh",
        "every_command.py",
        "inputs.py",
        "timing.py",
        ":benchmarks",
        ":guest_programs",
        ":touch_records",
        "//ibs/testing:make_capture",
        "//ibs/testing:trace_program",
        "//tools:pmukit",
        "//tools/ppc64le:guest.sh",
    ],
    tags = ["manual"],
)

cc_binary(
    name = "touch_records",
    srcs = ["touch_records.cc"],
    deps = ["//common/base"],
)

pmukit_library(
    name = "ebb_cost_loop",
    srcs = [],
    hdrs = ["ebb_cost.h"],
)

cc_binary(
    name = "ebb_cost",
    srcs = ["ebb_cost.cc"],
    deps = [
        ":ebb_cost_loop",
        "//common/base:test_status",
        "//ebb/runtime:sampler",
    ],
)

# Only compiled here, for the linters.
cc_library(
    name = "ebb_paflib_cost",
    srcs = ["ebb_paflib_cost.cc"],
    linkstatic = True,
    deps = [
        ":ebb_cost_loop",
        "//ebb:registers",
        "//ebb/runtime:hardware",
    ],
)

ppc64le_programs(
    name = "guest_programs",
    programs = [
        ":ebb_cost",
        "//tools/ppc64le:init",
    ],
    tags = ["manual"],
)
