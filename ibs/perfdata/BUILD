load("//tools/build:defs.bzl", "PROJECT", "PUBLIC", "pmukit_fuzzer", "pmukit_library", "pmukit_test")

IBS = ["//ibs:__pkg__"]

pmukit_library(
    name = "reader",
    visibility = PUBLIC,
    deps = [
        ":diagnostics",
        ":file_stream",
        ":gaps",
        ":merged_streams",
        ":record",
        "//common/base:status_macros",
        "//common/io:input",
        "//common/text:quote",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

# For :file_stream, which takes the options that this header declares.
pmukit_library(
    name = "reader_header",
    srcs = [],
    hdrs = ["reader.h"],
    deps = [
        ":record",
        "//common/io:input",
        "@abseil-cpp//absl/status:statusor",
    ],
)

pmukit_library(
    name = "file_stream",
    deps = [
        ":diagnostics",
        ":file_header",
        ":file_window",
        ":header_builder",
        ":reader_header",
        ":record_source",
        ":record_stream",
        ":record_walker",
        ":time_order",
        "//common/base:status_macros",
        "//common/io:input",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "record",
    srcs = ["sample_layout.cc"],
    hdrs = [
        "header.h",
        "record.h",
        "sample.h",
        "sample_layout.h",
    ],
    visibility = PUBLIC,
    deps = [
        ":format",
        "//common/base:endian",
    ],
)

pmukit_library(
    name = "format",
    hdrs = [
        "cursor.h",
        "format.h",
    ],
    visibility = IBS,
    deps = ["//common/base:endian"],
)

pmukit_library(
    name = "diagnostics",
    visibility = IBS,
    deps = [
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "header_builder",
    deps = [
        ":diagnostics",
        ":format",
        ":record",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "file_header",
    deps = [
        ":diagnostics",
        ":format",
        ":header_builder",
        "//common/base:status_macros",
        "//common/io:input",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "record_source",
    hdrs = [
        "block_buffer.h",
        "record_source.h",
    ],
    deps = [
        ":diagnostics",
        ":file_header",
        ":format",
        ":record",
        "//common/base:endian",
        "//common/base:status_macros",
        "//common/io:input",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@zstd",
    ],
)

pmukit_library(
    name = "record_walker",
    deps = [
        ":diagnostics",
        ":format",
        ":header_builder",
        ":loss_counter",
        ":record",
        ":record_source",
        "//common/base:endian",
        "//common/base:status_macros",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
    ],
)

pmukit_library(
    name = "gaps",
    visibility = IBS,
)

pmukit_library(
    name = "loss_counter",
    deps = [
        ":format",
        ":gaps",
        ":record",
    ],
)

pmukit_library(
    name = "file_window",
    deps = [
        ":record_source",
        "//common/base:status_macros",
        "//common/io:input",
        "@abseil-cpp//absl/status:statusor",
    ],
)

pmukit_library(
    name = "release_order",
    deps = [":record"],
)

pmukit_library(
    name = "spilled_runs",
    deps = [
        ":file_window",
        ":record",
        "//common/base:status_macros",
        "//common/io:scratch_file",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
    ],
)

pmukit_library(
    name = "time_order",
    deps = [
        ":file_window",
        ":record",
        ":release_order",
        ":spilled_runs",
        "//common/base:status_macros",
        "@abseil-cpp//absl/status",
    ],
)

pmukit_library(
    name = "test_writer",
    testonly = True,
    visibility = PROJECT,
    deps = [
        "@abseil-cpp//absl/strings",
        "@zstd",
    ],
)

pmukit_library(
    name = "test_reading",
    testonly = True,
    deps = [
        ":reader",
        ":record",
        ":test_writer",
        "//common/base:test_status",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_test(
    name = "reader_test",
    deps = [
        ":reader",
        ":test_reading",
        "//common/io:test_files",
    ],
)

pmukit_test(
    name = "damage_test",
    deps = [
        ":test_reading",
        "//common/io:test_files",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_test(
    name = "sample_test",
    deps = [
        ":record",
        ":test_reading",
    ],
)

pmukit_test(
    name = "time_order_test",
    deps = [
        ":test_reading",
        "//common/io:test_files",
    ],
)

pmukit_fuzzer(
    name = "reader_fuzzer",
    deps = [
        ":reader",
        ":record",
    ],
)

pmukit_library(
    name = "task_records",
    visibility = ["//ibs:__subpackages__"],
    deps = [
        ":format",
        ":record",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "record_stream",
    deps = [
        ":gaps",
        ":record",
        "@abseil-cpp//absl/status:statusor",
    ],
)

pmukit_library(
    name = "merged_streams",
    deps = [
        ":record_stream",
        "//common/base:status_macros",
    ],
)
