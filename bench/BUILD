load("@rules_cc//cc:defs.bzl", "cc_binary")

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
