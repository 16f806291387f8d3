load("//tools/build:defs.bzl", "PUBLIC", "pmukit_library", "pmukit_test")

pmukit_library(
    name = "aie",
    visibility = PUBLIC,
    deps = [
        ":core",
        ":settings",
        "//aie/ct:check",
        "//aie/ct:explain",
        "//aie/ct:program",
        "//aie/ct:script",
        "//aie/ct:writer",
        "//aie/results:analysis",
        "//aie/results:page",
        "//aie/results:report",
        "//aie/trace:arrays",
        "//aie/trace:design_reader",
        "//aie/trace:encoder",
        "//aie/trace:export",
        "//aie/trace:plan",
        "//aie/trace:report",
        "//aie/trace:spans",
        "//aie/trace:summary",
    ],
)

# What needs no ELF or JSON library.
pmukit_library(
    name = "core",
    visibility = PUBLIC,
    deps = [
        ":device",
        ":family",
        ":metric_sets",
        ":names",
        ":plan",
        ":selection",
        ":setup",
        ":tile_plan",
    ],
)

pmukit_library(
    name = "device",
    hdrs = [
        "device.h",
        "metric.h",
        "registers.h",
    ],
    visibility = PUBLIC,
    deps = ["//common/registers"],
)

pmukit_library(
    name = "events",
    hdrs = [
        "events.h",
        "plain_events.h",
    ],
    visibility = ["//aie:__subpackages__"],
    deps = [
        ":device",
        "//common/registers",
    ],
)

pmukit_library(
    name = "tile_plan",
    visibility = PUBLIC,
    deps = [
        ":device",
        ":events",
    ],
)

pmukit_library(
    name = "family",
    visibility = PUBLIC,
    deps = [
        ":device",
        "//aie/trace:registers",
        "//common/base:status_macros",
        "//common/registers",
        "//common/registers:lookup",
        "@abseil-cpp//absl/status:statusor",
    ],
)

pmukit_library(
    name = "names",
    visibility = PUBLIC,
    deps = [
        ":device",
        "//common/base:status_macros",
        "//common/text:names",
        "//common/text:quote",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@re2",
    ],
)

pmukit_library(
    name = "metric_sets",
    visibility = PUBLIC,
    deps = [
        ":device",
        ":events",
        ":names",
        "//common/base:status_macros",
        "//common/text:names",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "plan",
    visibility = PUBLIC,
    deps = [
        ":device",
        ":events",
        ":family",
        ":names",
        ":tile_plan",
        "//common/base:status_macros",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "selection",
    visibility = PUBLIC,
    deps = [
        ":device",
        ":metric_sets",
        ":names",
        ":plan",
        "//common/base:status_macros",
        "//common/text:names",
        "//common/text:quote",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@re2",
    ],
)

pmukit_library(
    name = "runtime_config",
    deps = [
        "//common/text:json_walk",
        "//common/text:quote",
        "@abseil-cpp//absl/status:statusor",
    ],
)

pmukit_library(
    name = "tile_settings",
    deps = [
        ":device",
        ":metric_sets",
        ":plan",
        ":selection",
        "//common/base:status_macros",
        "//common/text:quote",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "settings",
    visibility = PUBLIC,
    deps = [
        ":device",
        ":metric_sets",
        ":names",
        ":plan",
        ":runtime_config",
        ":tile_settings",
        "//common/base:status_macros",
        "//common/io:input",
        "//common/io:text_file",
        "//common/text:ini",
        "//common/text:names",
        "//common/text:quote",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@re2",
    ],
)

pmukit_library(
    name = "setup",
    visibility = PUBLIC,
    deps = [
        ":device",
        ":events",
        ":names",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_test(
    name = "plan_test",
    deps = [
        ":metric_sets",
        ":names",
        ":plan",
        ":selection",
        ":setup",
        ":tile_plan",
        "//aie/results:test_results",
        "//common/base:test_allocations",
    ],
)

pmukit_test(
    name = "settings_test",
    deps = [
        ":names",
        ":settings",
        "//common/base:test_status",
        "@abseil-cpp//absl/strings",
    ],
)
