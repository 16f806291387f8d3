load("//tools/build:defs.bzl", "pmukit_library")

pmukit_library(
    name = "commands",
    srcs = [
        "commands.cc",
        "events_command.cc",
        "group_commands.cc",
        "runtime_commands.cc",
    ],
    hdrs = [
        "catalog_arguments.h",
        "commands.h",
    ],
    visibility = ["//tools:__pkg__"],
    deps = [
        "//common/base:status_macros",
        "//common/text:numbers",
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
        "//tools/cli:command",
        "//tools/cli:plan_facts",
        "//tools/cli:search",
        "@abseil-cpp//absl/strings",
    ],
)
