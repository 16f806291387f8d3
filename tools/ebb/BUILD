load("//tools/build:defs.bzl", "pmukit_library")

pmukit_library(
    name = "commands",
    files = [
        "catalog_arguments",
        "commands",
        "events_command",
        "group_commands",
        "runtime_commands",
    ],
    visibility = [
        "//tools:__pkg__",
        "//tools/reference:__pkg__",
    ],
    deps = [
        "//common/base:status_macros",
        "//common/document",
        "//common/text",
        "//ebb:alternatives",
        "//ebb:catalog",
        "//ebb:family",
        "//ebb:group",
        "//ebb:perf_catalog",
        "//ebb:perf_event",
        "//ebb:plan",
        "//ebb:refusal",
        "//ebb:registers",
        "//ebb:short_period",
        "//ebb/runtime:probe",
        "//tools/cli",
        "@abseil-cpp//absl/strings",
    ],
)
