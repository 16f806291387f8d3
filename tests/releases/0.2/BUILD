load("//tests/releases:defs.bzl", "release_test")
load(":targets.bzl", "COMMANDS", "LIBRARIES")

# Release 0.2 is commit db53755. It wrote inputs/stored.ct, and all other inputs are synthetic.
release_test(
    name = "release_test",
    commands = COMMANDS,
    libraries = LIBRARIES,
    programs = {
        "aie_program.cc": ["//aie"],
        "cell_program.cc": ["//cell"],
        "ebb_program.cc": [
            "//common/registers:codec",
            "//common/registers:lookup",
            "//ebb",
        ],
        "examples/dram_loads.cc": ["//ibs:capture"],
        "examples/hottest_functions.cc": [
            "//ebb/runtime:profiler",
            "@abseil-cpp//absl/debugging:symbolize",
        ],
        "examples/snippets_test.cc": [
            "//aie",
            "//cell",
            "//common/registers",
            "//ebb",
            "//ibs",
            "//ibs/perfdata:reader",
            "//ibs/perfdata:record",
            "//ibs/testing:capture_writer",
            "@googletest//:gtest",
            "@googletest//:gtest_main",
        ],
        "ibs_program.cc": ["//ibs"],
    },
)
