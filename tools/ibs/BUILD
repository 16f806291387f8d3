load("//tools/build:defs.bzl", "pmukit_library")

pmukit_library(
    name = "commands",
    srcs = [
        "commands.cc",
        "config_command.cc",
        "dump_command.cc",
        "export_command.cc",
        "info_command.cc",
        "layout_command.cc",
        "report_command.cc",
    ],
    visibility = ["//tools:__pkg__"],
    deps = [
        ":analysis_arguments",
        ":capture_arguments",
        ":selection_arguments",
        "//common/base:status_macros",
        "//common/registers:codec",
        "//common/registers:lookup",
        "//common/text:numbers",
        "//common/text:quote",
        "//ibs:config",
        "//ibs:dump",
        "//ibs:family",
        "//ibs:perf_event",
        "//ibs:summary",
        "//ibs/analysis",
        "//ibs/analysis:export",
        "//ibs/analysis:page",
        "//ibs/analysis:report",
        "//ibs/layout:report",
        "//tools/cli:command",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "analysis_arguments",
    deps = [
        ":capture_arguments",
        ":selection_arguments",
        "//common/base:status_macros",
        "//ibs/analysis",
        "//ibs/analysis:report",
        "@abseil-cpp//absl/status:statusor",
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
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "selection_arguments",
    deps = [
        "//common/base:status_macros",
        "//common/text:numbers",
        "//common/text:quote",
        "//ibs/analysis:selection",
        "//ibs/symbols:binary_loader",
        "//ibs/symbols:file_symbols",
        "//tools/cli:command",
        "//tools/cli:search",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@re2",
    ],
)
