load("//tools/build:defs.bzl", "pmukit_library", "pmukit_test")

pmukit_library(
    name = "registers",
    visibility = [
        "//aie/trace:__pkg__",
        "//aie/trace/designs:__pkg__",
        "//aie/trace/planning:__pkg__",
        "//aie/trace/reports:__pkg__",
    ],
    deps = [
        "//aie:device",
        "//aie:trace_layouts",
        "//common/registers",
    ],
)

pmukit_library(
    name = "buffer",
    visibility = [
        "//aie/trace:__pkg__",
        "//aie/trace/designs:__pkg__",
    ],
    deps = [
        "//common/base",
        "//common/base:status_macros",
        "//common/io:input",
        "//common/io:raw_input",
        "//common/text",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "packets",
    visibility = [
        "//aie/trace:__pkg__",
        "//aie/trace/reports:__pkg__",
    ],
    deps = [
        ":buffer",
        ":registers",
        "@abseil-cpp//absl/status",
    ],
)

pmukit_library(
    name = "frames",
    visibility = [
        "//aie/trace:__pkg__",
        "//tests:__pkg__",
    ],
    deps = [
        ":packets",
        ":registers",
        "//common/base",
    ],
)

pmukit_library(
    name = "encoder",
    visibility = ["//aie/trace:__pkg__"],
    deps = [
        ":frames",
        ":packets",
        ":registers",
        "//aie:device",
        "//common/base",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "arrays",
    visibility = [
        "//aie/trace:__pkg__",
        "//aie/trace/designs:__pkg__",
        "//aie/trace/planning:__pkg__",
        "//tools/aie:__pkg__",
    ],
    deps = [
        ":registers",
        "//aie:device",
        "//aie:family",
        "//common/base:status_macros",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "design",
    visibility = [
        "//aie/trace:__pkg__",
        "//aie/trace/designs:__pkg__",
        "//aie/trace/planning:__pkg__",
        "//aie/trace/reports:__pkg__",
    ],
    deps = [
        ":registers",
        "//aie:device",
        "//common/text:finding",
    ],
)

pmukit_library(
    name = "wording",
    visibility = [
        "//aie/trace/designs:__pkg__",
        "//aie/trace/planning:__pkg__",
        "//aie/trace/reports:__pkg__",
    ],
    deps = [
        ":design",
        "//aie:device",
        "//aie:names",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "unit",
    visibility = [
        "//aie/trace:__pkg__",
        "//aie/trace/reports:__pkg__",
    ],
    deps = [
        ":design",
        ":registers",
        ":wording",
        "//aie:device",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "trace",
    files = [
        "channels",
        "decoder",
        "matching",
        "trace",
        "unit_decoder",
    ],
    visibility = [
        "//aie/trace:__pkg__",
        "//aie/trace/reports:__pkg__",
        "//tools/aie:__pkg__",
    ],
    deps = [
        ":arrays",
        ":buffer",
        ":design",
        ":frames",
        ":packets",
        ":registers",
        ":unit",
        ":wording",
        "//aie:device",
        "//common/base:status_macros",
        "//common/io:input",
        "//common/text",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "timeline",
    visibility = ["//aie/trace/reports:__pkg__"],
    deps = [
        ":registers",
        ":trace",
        ":unit",
    ],
)

pmukit_library(
    name = "spans",
    visibility = [
        "//aie/trace:__pkg__",
        "//aie/trace/reports:__pkg__",
        "//tests:__pkg__",
    ],
    deps = [
        ":timeline",
        ":trace",
        "@abseil-cpp//absl/functional:function_ref",
    ],
)

pmukit_library(
    name = "test_traces",
    testonly = True,
    visibility = [
        "//aie/trace/designs:__pkg__",
        "//aie/trace/planning:__pkg__",
        "//aie/trace/reports:__pkg__",
        "//bench:__pkg__",
        "//tests:__pkg__",
    ],
    deps = [
        ":design",
        ":encoder",
        ":frames",
        ":trace",
        "//aie/trace/designs:design_reader",
        "//common/base:test_status",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_test(
    name = "frames_test",
    deps = [
        ":buffer",
        ":frames",
        ":packets",
        ":test_traces",
        "//common/base:test_status",
        "//common/io:test_files",
        "@abseil-cpp//absl/strings",
    ],
)
