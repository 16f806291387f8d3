load("//tools/build:defs.bzl", "PROJECT", "pmukit_library", "pmukit_test")

pmukit_library(
    name = "stream",
    files = ["*"],
    visibility = PROJECT,
    deps = [
        "//common/access:values",
        "//common/base",
        "//common/base:status_macros",
        "//common/binary:values",
        "//common/registers",
        "//common/text",
        "//ibs:capture",
        "//ibs:family",
        "//ibs:perf_event",
        "//ibs:recognizer",
        "//ibs:registers",
        "//ibs:sample",
        "//ibs/heap",
        "//ibs/heap:format",
        "//ibs/perfdata:reader",
        "//ibs/perfdata:record",
        "//ibs/profile",
        "//ibs/symbols:namer",
        "//ibs/symbols:symbol_source",
        "//ibs/tasks",
        "@abseil-cpp//absl/cleanup",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/container:node_hash_map",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

pmukit_test(
    name = "data_test",
    deps = [
        "//common/access:test_binary",
        "//common/base:test_status",
        "//common/binary",
        "//common/io:test_files",
        "//ibs/export",
        "//ibs/symbols:file_symbols",
        "//ibs/testing:capture_writer",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_test(
    name = "sample_stream_test",
    size = "medium",
    deps = [
        ":stream",
        "//common/base:test_status",
        "//ibs/export",
        "//ibs/report",
        "//ibs/tally",
        "//ibs/testing:capture_writer",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_test(
    name = "span_table_test",
    deps = [":stream"],
)
