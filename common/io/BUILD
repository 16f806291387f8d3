load("//tools/build:defs.bzl", "PROJECT", "PUBLIC", "pmukit_library", "pmukit_test")

pmukit_library(
    name = "descriptor",
    visibility = PROJECT,
    deps = [
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "input",
    visibility = PUBLIC,
    deps = [
        ":descriptor",
        "//common/base:status_macros",
        "//common/text",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
    ],
)

pmukit_test(
    name = "input_test",
    deps = [
        ":input",
        ":raw_input",
        ":test_files",
        "//common/base:test_status",
    ],
)

pmukit_library(
    name = "output",
    visibility = ["//tools/cli:__pkg__"],
    deps = [
        ":descriptor",
        "//common/base:status_macros",
        "//common/text",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_test(
    name = "output_test",
    deps = [
        ":output",
        ":test_files",
        "//common/base:test_status",
    ],
)

pmukit_library(
    name = "scratch_file",
    visibility = [
        "//ibs/perfdata:__pkg__",
        "//ibs/sharing:__pkg__",
        "//tools/ibs:__pkg__",
    ],
    deps = [
        ":descriptor",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "test_files",
    testonly = True,
    visibility = PROJECT,
    deps = [
        ":descriptor",
        ":input",
        "//common/base:test_status",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest",
    ],
)

pmukit_library(
    name = "text_file",
    visibility = PROJECT,
    deps = [
        ":input",
        ":raw_input",
        "//common/base:status_macros",
        "//common/text",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_test(
    name = "text_file_test",
    deps = [
        ":text_file",
        "//common/base:test_status",
    ],
)

pmukit_library(
    name = "user_access",
    visibility = [
        "//ibs/annotate:__pkg__",
        "//ibs/symbols:__pkg__",
    ],
    deps = [
        ":descriptor",
        "@abseil-cpp//absl/status:statusor",
    ],
)

pmukit_library(
    name = "ini",
    visibility = ["//aie:__pkg__"],
    deps = [
        ":text_file",
        "//common/text",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "raw_input",
    visibility = [
        "//aie/trace/decoding:__pkg__",
        "//aie/trace/designs:__pkg__",
        "//cell:__pkg__",
        "//ibs/heap:__pkg__",
        "//ibs/perfdata:__pkg__",
    ],
    deps = [
        ":descriptor",
        ":input",
        ":scratch_file",
        "//common/base:status_macros",
        "//common/text",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "buffered_writer",
    visibility = [
        "//aie/trace/reports:__pkg__",
        "//common/document:__pkg__",
        "//ibs/export:__pkg__",
    ],
    deps = [
        "//common/text",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status",
    ],
)

pmukit_library(
    name = "scratch_sorter",
    visibility = ["//ibs/sharing:__pkg__"],
    deps = [":scratch_file"],
)

pmukit_test(
    name = "scratch_sorter_test",
    deps = [":scratch_sorter"],
)

pmukit_library(
    name = "gzip_writer",
    visibility = ["//ibs/export:__pkg__"],
    deps = [
        ":buffered_writer",
        "//common/base:status_macros",
        "@abseil-cpp//absl/status",
        "@zlib",
    ],
)
