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
    files = [
        "device",
        "metric",
        "registers",
    ],
    visibility = PUBLIC,
    deps = ["//common/registers"],
)

pmukit_library(
    name = "events",
    files = [
        "event_table",
        "events",
        "plain_events",
    ],
    visibility = [
        "//aie/ct:__pkg__",
        "//aie/results:__pkg__",
        "//aie/trace/designs:__pkg__",
        "//aie/trace/planning:__pkg__",
    ],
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
        ":trace_layouts",
        "//common/base:status_macros",
        "//common/registers",
        "//common/text",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "names",
    visibility = PUBLIC,
    deps = [
        ":device",
        "//common/base:status_macros",
        "//common/text",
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
        "//common/text",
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
        ":event_names",
        ":metric_sets",
        ":names",
        ":plan",
        ":tile_plan",
        "//common/base:status_macros",
        "//common/text",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@re2",
    ],
)

pmukit_library(
    name = "settings",
    files = [
        "runtime_config",
        "settings",
        "tile_settings",
    ],
    visibility = PUBLIC,
    deps = [
        ":device",
        ":metric_sets",
        ":names",
        ":plan",
        ":selection",
        "//common/base:status_macros",
        "//common/io:ini",
        "//common/io:input",
        "//common/io:text_file",
        "//common/text",
        "//common/text:json_walk",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status",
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
        ":metric_sets",
        ":names",
        ":settings",
        "//common/base:test_status",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "trace_layouts",
    visibility = ["//aie/trace/decoding:__pkg__"],
    deps = [
        ":device",
        "//common/registers",
    ],
)

pmukit_library(
    name = "event_names",
    visibility = [
        "//aie/trace/designs:__pkg__",
        "//aie/trace/planning:__pkg__",
        "//tests:__pkg__",
    ],
    deps = [
        ":device",
        ":events",
        ":names",
        "//common/base:status_macros",
        "//common/text",
        "@abseil-cpp//absl/base",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)
