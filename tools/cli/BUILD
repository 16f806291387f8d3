load("//tools/build:defs.bzl", "pmukit_library", "pmukit_test")

TOOLS = ["//tools:__subpackages__"]

pmukit_library(
    name = "command",
    visibility = TOOLS,
    deps = [
        ":console",
        "//common/base:status_macros",
        "//common/registers",
        "//common/table:render",
        "//common/table:report",
        "//common/table:report_format",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
    ],
)

pmukit_library(
    name = "console",
    deps = [
        "//common/io:output",
        "//common/text:utf8",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

pmukit_library(
    name = "main",
    visibility = TOOLS,
    deps = [
        ":command",
        ":files",
        ":out_of_memory",
        ":parser",
        ":reg_commands",
        ":signals",
        "//common/base:status_macros",
        "//common/io:output",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "parser",
    deps = [
        ":command",
        "//common/text:names",
        "//common/text:numbers",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
        "@cli11",
    ],
)

pmukit_library(
    name = "reg_commands",
    deps = [
        ":command",
        "//common/base:status_macros",
        "//common/registers:codec",
        "//common/registers:lookup",
        "//common/text:names",
        "//common/text:numbers",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(name = "signals")

pmukit_library(
    name = "out_of_memory",
    deps = [":signals"],
)

pmukit_test(
    name = "out_of_memory_test",
    tags = ["no-asan"],
    deps = [
        ":out_of_memory",
        ":signals",
        "//common/io:test_files",
    ],
)

pmukit_library(
    name = "search",
    visibility = TOOLS,
    deps = [
        "//common/text:quote",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@re2",
    ],
)

pmukit_library(
    name = "findings",
    visibility = TOOLS,
    deps = [
        ":console",
        "//common/table:report",
        "//common/text:finding",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "files",
    deps = [
        ":command",
        ":parser",
        "//common/io:output",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "plan_facts",
    visibility = TOOLS,
    deps = ["//common/table:report"],
)

pmukit_library(
    name = "child",
    visibility = ["//tools:__subpackages__"],
    deps = [
        "//common/io:descriptor",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)
