load("//tools/build:defs.bzl", "pmukit_library", "pmukit_test")

pmukit_library(
    name = "record",
    files = ["*"],
    visibility = ["//tools/ibs:__pkg__"],
    deps = [
        "//common/base:status_macros",
        "//common/io:descriptor",
        "//ibs:config",
        "//ibs:family",
        "//ibs:perf_event",
        "//ibs:registers",
        "//ibs/heap:format",
        "//ibs/perfdata:reader",
        "//ibs/perfdata:record",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@re2",
    ],
)

pmukit_test(
    name = "trial_test",
    deps = [
        ":record",
        "@abseil-cpp//absl/strings",
    ],
)
