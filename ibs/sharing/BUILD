load("//tools/build:defs.bzl", "pmukit_library", "pmukit_test")

pmukit_library(
    name = "sharing",
    files = ["*"],
    visibility = [
        "//ibs/advice:__pkg__",
        "//ibs/report:__pkg__",
        "//ibs/tally:__pkg__",
    ],
    deps = [
        "//common/io:scratch_file",
        "//common/io:scratch_sorter",
        "//ibs/profile",
        "//ibs/stream",
        "//ibs/symbols:symbol_source",
        "//ibs/tasks",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/hash",
    ],
)

pmukit_test(
    name = "sharing_finder_test",
    deps = [
        ":sharing",
        "//common/base:test_status",
        "//ibs/tally",
        "//ibs/testing:built_program",
        "//ibs/testing:capture_writer",
    ],
)
