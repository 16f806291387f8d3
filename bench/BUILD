load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")
load("//tools/build:defs.bzl", "pmukit_library")
load("//tools/ppc64le:defs.bzl", "ppc64le_programs")

package(default_testonly = True)

cc_binary(
    name = "registers_benchmark",
    srcs = ["registers_benchmark.cc"],
    deps = [
        "//ibs:registers",
        "@google_benchmark//:benchmark",
        "@google_benchmark//:benchmark_main",
    ],
)

cc_binary(
    name = "ibs_benchmark",
    srcs = ["ibs_benchmark.cc"],
    deps = [
        "//common/base:test_status",
        "//ibs",
        "//ibs/testing:synthetic",
        "@google_benchmark//:benchmark",
        "@google_benchmark//:benchmark_main",
    ],
)

cc_binary(
    name = "touch_records",
    srcs = ["touch_records.cc"],
    deps = ["//common/base:endian"],
)

cc_binary(
    name = "aie_benchmark",
    srcs = ["aie_benchmark.cc"],
    deps = [
        "//aie:metric_sets",
        "//aie:tile_plan",
        "//aie/ct:check",
        "//aie/results:analysis",
        "//aie/results:test_results",
        "@abseil-cpp//absl/strings",
        "@google_benchmark//:benchmark",
        "@google_benchmark//:benchmark_main",
    ],
)

cc_binary(
    name = "ebb_benchmark",
    srcs = ["ebb_benchmark.cc"],
    deps = [
        "//ebb:group",
        "//ebb:test_events",
        "@google_benchmark//:benchmark",
        "@google_benchmark//:benchmark_main",
    ],
)

pmukit_library(
    name = "ebb_cost_loop",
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

cc_binary(
    name = "cell_benchmark",
    srcs = ["cell_benchmark.cc"],
    deps = [
        "//cell:plan",
        "//cell:test_events",
        "//cell:trace_file",
        "//cell/oprofile:catalog",
        "//common/base:test_status",
        "@abseil-cpp//absl/strings:str_format",
        "@google_benchmark//:benchmark",
        "@google_benchmark//:benchmark_main",
    ],
)
