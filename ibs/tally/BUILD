load("//tools/build:defs.bzl", "PROJECT", "pmukit_library", "pmukit_test")

pmukit_library(
    name = "tally",
    files = ["*"],
    visibility = PROJECT,
    deps = [
        "//common/base",
        "//common/base:status_macros",
        "//ibs:capture",
        "//ibs:registers",
        "//ibs:sample",
        "//ibs/perfdata:record",
        "//ibs/profile",
        "//ibs/sharing",
        "//ibs/stream",
        "//ibs/symbols:namer",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/hash",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_test(
    name = "analysis_test",
    deps = [
        ":tally",
        "//common/base:test_status",
        "//ibs/export",
        "//ibs/stream",
        "//ibs/testing:program",
    ],
)

pmukit_test(
    name = "profile_test",
    deps = [
        ":tally",
        "//common/base:test_status",
        "//ibs/testing:built_program",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_test(
    name = "threads_test",
    deps = [
        ":tally",
        "//common/base:test_status",
        "//common/io:test_files",
        "//ibs:dump",
        "//ibs/export",
        "//ibs/report",
        "//ibs/testing:built_program",
        "//ibs/testing:capture_writer",
        "//ibs/testing:program",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_test(
    name = "clock_test",
    deps = [
        ":tally",
        "//common/base",
        "//common/base:test_status",
        "//ibs/advice",
        "//ibs/testing:built_program",
    ],
)

pmukit_test(
    name = "kept_captures_test",
    deps = [
        ":tally",
        "//common/base:test_status",
        "//common/io:test_files",
        "//ibs/report",
        "//ibs/testing:built_program",
        "//ibs/testing:program",
    ],
)
