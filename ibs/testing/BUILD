load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//tools/build:defs.bzl", "PROJECT", "pmukit_library")

package(
    default_testonly = True,
    default_visibility = PROJECT,
)

pmukit_library(
    name = "capture_writer",
    deps = [
        "//ibs:registers",
        "//ibs/perfdata:test_writer",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "synthetic",
    deps = [
        ":capture_writer",
        "//ibs:registers",
    ],
)

cc_binary(
    name = "make_capture",
    srcs = ["make_capture.cc"],
    deps = [
        ":program",
        ":synthetic",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "program",
    deps = [
        ":capture_writer",
        "//ibs:registers",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "cache_model",
    deps = ["//ibs/profile"],
)

pmukit_library(
    name = "process_maps",
    deps = [":capture_writer"],
)

cc_binary(
    name = "trace_program",
    srcs = ["trace_program.cc"],
    deps = [
        ":cache_model",
        ":capture_writer",
        ":process_maps",
        "//ibs:registers",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "built_program",
    deps = [
        ":capture_writer",
        "//common/access:test_binary",
        "//common/base:test_status",
        "//common/binary",
        "//common/io:test_files",
        "//ibs:capture",
        "//ibs/symbols:file_symbols",
        "//ibs/symbols:symbol_source",
        "@abseil-cpp//absl/strings",
    ],
)
