load("//tools/build:defs.bzl", "PUBLIC", "pmukit_library")

pmukit_library(
    name = "machine",
    visibility = PUBLIC,
    deps = [
        "//ibs:family",
        "//ibs:registers",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "perf_command",
    visibility = PUBLIC,
    deps = [
        ":machine",
        "//common/base:status_macros",
        "//ibs:config",
        "//ibs:family",
        "//ibs:perf_event",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)
