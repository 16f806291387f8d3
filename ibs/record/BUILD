load("//tools/build:defs.bzl", "pmukit_library", "pmukit_test")

package(default_visibility = ["//tools/ibs:__pkg__"])

pmukit_library(
    name = "recording",
    deps = [
        "//ibs:config",
    ],
)

pmukit_library(
    name = "capabilities",
    deps = [
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "machine",
    deps = [
        ":capabilities",
        "//ibs:family",
        "//ibs:registers",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "rules",
    deps = [
        ":machine",
        "//ibs:registers",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "period",
    deps = [
        ":machine",
        ":recording",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "event",
    deps = [
        ":machine",
        ":period",
        ":recording",
        ":rules",
        "//common/base:status_macros",
        "//ibs:family",
        "//ibs:perf_event",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "reach",
    deps = [
        ":event",
        ":machine",
        ":recording",
        ":rules",
    ],
)

pmukit_library(
    name = "obstacles",
    deps = [
        ":machine",
        ":period",
        ":reach",
        ":recording",
        ":rules",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "perf_command",
    deps = [
        ":event",
        ":machine",
        ":obstacles",
        ":period",
        ":reach",
        ":recording",
        "//common/base:status_macros",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "own_processes",
    deps = [
        ":recording",
        "//common/base:status_macros",
        "//ibs/perfdata:reader",
        "//ibs/perfdata:record",
        "//ibs/perfdata:task_records",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@re2",
    ],
)

pmukit_test(
    name = "trial_test",
    deps = [
        ":capabilities",
        ":obstacles",
        ":perf_command",
        "@abseil-cpp//absl/strings",
    ],
)
