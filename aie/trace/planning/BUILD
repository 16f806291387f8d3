load("//tools/build:defs.bzl", "pmukit_library")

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
