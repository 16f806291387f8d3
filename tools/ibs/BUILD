load("//tools/build:defs.bzl", "pmukit_library")

pmukit_library(
    name = "commands",
    srcs = [
        "commands.cc",
        "config_command.cc",
        "dump_command.cc",
        "info_command.cc",
    ],
    visibility = ["//tools:__pkg__"],
    deps = [
        ":capture_arguments",
        "//common/base:status_macros",
        "//common/registers:codec",
        "//common/registers:lookup",
        "//common/text:numbers",
        "//ibs",
        "//tools/cli:command",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "capture_arguments",
    deps = [
        "//common/base:status_macros",
        "//ibs:capture",
        "//ibs:family",
        "//ibs/perfdata:reader",
        "//tools/cli:command",
        "@abseil-cpp//absl/status:statusor",
    ],
)
