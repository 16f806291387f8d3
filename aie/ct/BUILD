load("//tools/build:defs.bzl", "PUBLIC", "pmukit_fuzzer", "pmukit_library", "pmukit_test")

pmukit_library(
    name = "script",
    files = [
        "action_parser",
        "metadata",
        "probe_header",
        "script",
    ],
    visibility = PUBLIC,
    deps = [
        "//aie:device",
        "//aie:family",
        "//aie:names",
        "//aie:setup",
        "//common/base:status_macros",
        "//common/io:input",
        "//common/io:text_file",
        "//common/text",
        "//common/text:finding",
        "//common/text:json_walk",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
        "@re2",
    ],
)

pmukit_library(
    name = "explain",
    visibility = PUBLIC,
    deps = [
        ":script",
        "//aie:device",
        "//aie:setup",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "device_choice",
    visibility = [
        "//aie/results:__pkg__",
        "//tools/aie:__pkg__",
    ],
    deps = [
        ":explain",
        ":script",
        "//aie:device",
        "//aie:family",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "control_file",
    deps = [
        ":script",
        "//aie:device",
        "//common/base:status_macros",
        "//common/io:input",
        "//common/io:text_file",
        "//common/text",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@re2",
    ],
)

pmukit_library(
    name = "program",
    visibility = PUBLIC,
    deps = [
        ":control_file",
        ":writer",
        "//aie:device",
        "//aie:family",
        "//common/base:status_macros",
        "//common/text",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "check",
    files = [
        "check",
        "check_counters",
        "repair",
    ],
    visibility = PUBLIC,
    deps = [
        ":explain",
        ":script",
        "//aie:device",
        "//aie:events",
        "//aie:family",
        "//aie:names",
        "//aie:setup",
        "//common/text",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "writer",
    visibility = PUBLIC,
    deps = [
        ":control_file",
        ":script",
        "//aie:device",
        "//aie:names",
        "//aie:plan",
        "//common/base:status_macros",
        "//common/io:input",
        "//common/text",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

pmukit_test(
    name = "script_test",
    deps = [
        ":script",
        "//common/base:test_status",
    ],
)

pmukit_test(
    name = "check_test",
    deps = [
        ":check",
        ":device_choice",
        ":writer",
        "//aie:metric_sets",
        "//aie/results:test_results",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_test(
    name = "program_test",
    deps = [
        ":program",
        "//aie/results:test_results",
        "//common/io:test_files",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_fuzzer(
    name = "script_fuzzer",
    deps = [
        ":check",
        ":device_choice",
        ":explain",
    ],
)

pmukit_fuzzer(
    name = "writer_fuzzer",
    deps = [
        ":check",
        ":writer",
        "//aie:selection",
        "//aie:settings",
    ],
)
