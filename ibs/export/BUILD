load("//tools/build:defs.bzl", "pmukit_library")

pmukit_library(
    name = "text_buffer",
    deps = [
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status",
    ],
)

pmukit_library(
    name = "columns",
    deps = [
        "//common/registers",
        "//ibs:sample",
        "//ibs/analysis:facts",
    ],
)

pmukit_library(
    name = "row_writer",
    deps = [
        "//common/registers",
        "//common/text:text_writer",
    ],
)

pmukit_library(
    name = "stack_table",
    deps = [
        ":stack_weights",
        "//ibs/symbols:place",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/hash",
    ],
)

pmukit_library(
    name = "folded",
    deps = [
        ":stack_table",
        ":text_buffer",
        "//common/base:status_macros",
        "//ibs/analysis:export_header",
        "//ibs/symbols:name_pool",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "pprof",
    deps = [
        ":stack_table",
        ":text_buffer",
        "//common/base:status_macros",
        "//ibs/analysis:export_header",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/status",
    ],
)

pmukit_library(
    name = "sample_columns",
    deps = ["//ibs/analysis:sample_stream"],
)

pmukit_library(
    name = "code_identity",
    deps = ["//ibs/symbols:place"],
)

pmukit_library(
    name = "parquet_schema",
    visibility = ["//tools/ibs:__pkg__"],
    deps = [
        ":columns",
        "//common/parquet:schema",
        "//common/text:quote",
        "//ibs/analysis:export_header",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "parquet_rows",
    deps = [
        ":code_identity",
        ":columns",
        ":parquet_schema",
        ":sample_columns",
        "//common/parquet:batch",
        "//ibs:family",
        "//ibs/analysis:export_header",
        "//ibs/analysis:sample_stream",
        "//ibs/symbols:name_pool",
        "@abseil-cpp//absl/container:node_hash_map",
    ],
)

pmukit_library(
    name = "export",
    srcs = [
        "parquet.cc",
        "rows.cc",
        "stacks.cc",
    ],
    visibility = ["//ibs/analysis:__pkg__"],
    deps = [
        ":columns",
        ":folded",
        ":parquet_rows",
        ":parquet_schema",
        ":pprof",
        ":row_writer",
        ":sample_columns",
        ":stack_table",
        ":stack_weights",
        ":text_buffer",
        "//common/base:pipeline",
        "//common/base:status_macros",
        "//common/parquet:writer",
        "//common/table:render",
        "//ibs/analysis:batch_reader",
        "//ibs/analysis:export_header",
        "//ibs/analysis:sample_stream",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "stack_weights",
    deps = [
        "//ibs/analysis:export_header",
        "//ibs/analysis:tally",
    ],
)
