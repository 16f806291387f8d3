load("//tools/build:defs.bzl", "pmukit_library", "pmukit_test")

pmukit_library(
    name = "plan",
    files = [
        "plan",
        "trace_sets",
        "unit_plan",
    ],
    visibility = [
        "//aie/trace:__pkg__",
        "//aie/trace/designs:__pkg__",
        "//tools/aie:__pkg__",
    ],
    deps = [
        "//aie:device",
        "//aie:event_names",
        "//aie:events",
        "//aie:names",
        "//aie/trace/decoding:arrays",
        "//aie/trace/decoding:design",
        "//aie/trace/decoding:registers",
        "//aie/trace/decoding:wording",
        "//aie/trace/designs:configuration",
        "//common/base:status_macros",
        "//common/text",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
        "@re2",
    ],
)

pmukit_test(
    name = "plan_test",
    deps = [
        ":plan",
        "//aie/trace/decoding:arrays",
        "//aie/trace/decoding:test_traces",
        "//aie/trace/designs:test_designs",
        "//common/base:test_status",
        "@abseil-cpp//absl/strings",
    ],
)
