load("//tools/build:defs.bzl", "pmukit_fuzzer", "pmukit_library", "pmukit_test")

# The preloaded library uses it, so it must have no dependency.
pmukit_library(
    name = "format",
    files = [
        "format",
        "log_path",
    ],
    visibility = [
        "//bench:__pkg__",
        "//ibs/preload:__pkg__",
        "//ibs/record:__pkg__",
        "//ibs/stream:__pkg__",
        "//tools/ibs:__pkg__",
    ],
)

pmukit_library(
    name = "heap",
    files = [
        "allocating_line",
        "history",
        "live_objects",
        "log_reader",
        "sampled_objects",
    ],
    visibility = [
        "//ibs/advice:__pkg__",
        "//ibs/stream:__pkg__",
        "//tools/ibs:__pkg__",
    ],
    deps = [
        ":format",
        "//common/base",
        "//common/base:status_macros",
        "//common/binary:values",
        "//common/io:raw_input",
        "//ibs:capture",
        "//ibs/perfdata:reader",
        "//ibs/perfdata:record",
        "//ibs/profile",
        "//ibs/symbols:namer",
        "//ibs/symbols:symbol_source",
        "//ibs/tasks",
        "@abseil-cpp//absl/container:btree",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@re2",
    ],
)

pmukit_library(
    name = "test_log",
    testonly = True,
    deps = ["//ibs/perfdata:test_writer"],
)

pmukit_test(
    name = "live_objects_test",
    deps = [":heap"],
)

pmukit_test(
    name = "log_reader_test",
    deps = [
        ":heap",
        ":test_log",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_test(
    name = "sampled_objects_test",
    deps = [
        ":test_log",
        "//common/base:test_status",
        "//common/io:test_files",
        "//ibs/tally",
        "//ibs/testing:capture_writer",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_fuzzer(
    name = "log_reader_fuzzer",
    deps = [":heap"],
)
