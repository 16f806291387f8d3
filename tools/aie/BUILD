load("//tools/build:defs.bzl", "pmukit_library")

pmukit_library(
    name = "commands",
    srcs = [
        "commands.cc",
        "plan_commands.cc",
        "report_command.cc",
        "script_commands.cc",
    ],
    visibility = ["//tools:__pkg__"],
    deps = [
        ":arguments",
        "//aie:device",
        "//aie:family",
        "//aie:metric_sets",
        "//aie:names",
        "//aie/ct:check",
        "//aie/ct:explain",
        "//aie/ct:writer",
        "//aie/results:analysis",
        "//aie/results:page",
        "//aie/results:report",
        "//aie/results:tables",
        "//common/base:status_macros",
        "//common/text:numbers",
        "//tools/cli:command",
        "//tools/cli:findings",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "arguments",
    deps = [
        "//aie:device",
        "//aie:family",
        "//aie:plan",
        "//aie:selection",
        "//aie:settings",
        "//aie/ct:script",
        "//common/base:status_macros",
        "//tools/cli:command",
        "@abseil-cpp//absl/status:statusor",
    ],
)
