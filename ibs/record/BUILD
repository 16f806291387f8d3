load("//tools/build:defs.bzl", "pmukit_library")

package(default_visibility = ["//tools/ibs:__pkg__"])

pmukit_library(
    name = "machine",
    deps = [
        "//ibs:family",
        "//ibs:registers",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "perf_command",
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
