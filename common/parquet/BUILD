load("//tools/build:defs.bzl", "PROJECT", "pmukit_library", "pmukit_test")

pmukit_library(
    name = "schema",
    visibility = PROJECT,
)

pmukit_library(name = "varint")

pmukit_library(
    name = "thrift",
    deps = [":varint"],
)

pmukit_library(
    name = "bits",
    deps = ["//common/base:endian"],
)

pmukit_library(
    name = "encodings",
    deps = [
        ":bits",
        ":varint",
        "//common/base:endian",
    ],
)

pmukit_test(
    name = "encodings_test",
    deps = [
        ":bits",
        ":dictionary",
        ":encodings",
        ":thrift",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(name = "dictionary")

pmukit_library(
    name = "cells",
    deps = [":bits"],
)

pmukit_library(
    name = "batch",
    visibility = PROJECT,
    deps = [
        ":cells",
        ":schema",
        "//common/base:endian",
    ],
)

pmukit_library(
    name = "value_list",
    deps = [
        ":cells",
        ":dictionary",
    ],
)

pmukit_library(
    name = "row_group",
    deps = [
        ":batch",
        ":cells",
        ":schema",
        ":value_list",
    ],
)

pmukit_library(name = "chunk")

pmukit_library(
    name = "bounds",
    deps = [
        ":bits",
        ":chunk",
        "//common/base:endian",
    ],
)

pmukit_library(
    name = "metadata",
    deps = [
        ":chunk",
        ":schema",
        ":thrift",
    ],
)

pmukit_library(
    name = "chunk_encoder",
    deps = [
        ":bits",
        ":bounds",
        ":cells",
        ":chunk",
        ":dictionary",
        ":encodings",
        ":metadata",
        ":schema",
        ":value_list",
        "//common/base:status_macros",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
        "@zstd",
    ],
)

pmukit_library(
    name = "writer",
    visibility = PROJECT,
    deps = [
        ":batch",
        ":chunk",
        ":chunk_encoder",
        ":metadata",
        ":row_group",
        ":schema",
        ":thrift",
        "//common/base:endian",
        "//common/base:pipeline",
        "//common/base:status_macros",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status",
    ],
)

pmukit_library(
    name = "test_reader",
    testonly = True,
    visibility = PROJECT,
    deps = [
        "@abseil-cpp//absl/strings",
        "@zstd",
    ],
)

pmukit_library(
    name = "test_table",
    testonly = True,
    visibility = PROJECT,
    deps = [
        ":batch",
        ":writer",
        "//common/base:test_status",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_test(
    name = "writer_test",
    deps = [
        ":batch",
        ":test_reader",
        ":test_table",
        ":writer",
        "//common/base:test_status",
    ],
)
