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
        ":report_tables",
        "//aie:device",
        "//aie:family",
        "//aie:metric_sets",
        "//aie:names",
        "//aie/ct:check",
        "//aie/ct:explain",
        "//aie/ct:writer",
        "//aie/results:analysis",
        "//aie/results:page",
        "//common/base:status_macros",
        "//common/table:render",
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

pmukit_library(
    name = "report_tables",
    deps = [
        "//aie:family",
        "//aie:names",
        "//aie/results:analysis",
        "//common/table:report",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
    ],
)
