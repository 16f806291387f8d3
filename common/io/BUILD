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
        ":scratch_file",
        "//common/base:status_macros",
        "//common/text:quote",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_test(
    name = "input_test",
    deps = [
        ":input",
        ":test_files",
        "//common/base:test_status",
    ],
)

pmukit_library(
    name = "output",
    visibility = PROJECT,
    deps = [
        ":descriptor",
        "//common/base:status_macros",
        "//common/text:quote",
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
    visibility = PROJECT,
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
        "//common/base:status_macros",
        "//common/text:spaces",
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
    name = "scratch_log",
    visibility = PROJECT,
    deps = [
        ":scratch_file",
        "@abseil-cpp//absl/status:statusor",
    ],
)

pmukit_library(
    name = "user_access",
    visibility = PROJECT,
    deps = [
        ":descriptor",
        "@abseil-cpp//absl/status:statusor",
    ],
)
