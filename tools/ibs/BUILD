load("//tools/build:defs.bzl", "pmukit_library")

pmukit_library(
    name = "commands",
    srcs = [
        "annotate_command.cc",
        "commands.cc",
        "config_command.cc",
        "diff_command.cc",
        "dump_command.cc",
        "export_command.cc",
        "info_command.cc",
        "layout_command.cc",
        "probe_command.cc",
        "record_command.cc",
        "report_command.cc",
    ],
    visibility = ["//tools:__pkg__"],
    deps = [
        ":analysis_arguments",
        ":capture_arguments",
        ":capture_file",
        ":grouping_arguments",
        ":machine_arguments",
        ":perf_arguments",
        ":request_arguments",
        ":selection_arguments",
        ":source_arguments",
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
        "//ibs/annotate",
        "//ibs/annotate:tables",
        "//ibs/diff:page",
        "//ibs/diff:tables",
        "//ibs/export:parquet_schema",
        "//ibs/layout:report",
        "//ibs/record:obstacles",
        "//ibs/record:own_processes",
        "//ibs/record:perf_command",
        "//tools/cli:child",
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
        "//ibs/analysis:page_text",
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

pmukit_library(
    name = "request_arguments",
    deps = [
        "//ibs:config",
        "//tools/cli:command",
    ],
)

pmukit_library(
    name = "perf_arguments",
    deps = [
        "//tools/cli:command",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "capture_file",
    deps = [
        "//ibs/perfdata:reader",
        "//tools/cli:command",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "machine_arguments",
    deps = [
        "//ibs/record:machine",
        "//tools/cli:child",
        "//tools/cli:command",
    ],
)

pmukit_library(
    name = "grouping_arguments",
    deps = [
        "//ibs/analysis:report",
        "//tools/cli:command",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "source_arguments",
    deps = [
        "//ibs/annotate:source_files",
        "//tools/cli:command",
        "@abseil-cpp//absl/status",
    ],
)
