load("//tests/releases:defs.bzl", "release_test")
load(":targets.bzl", "LIBRARIES")

# All inputs are synthetic. synthetic-heap.data.heap is a heap log of version 1.
release_test(
    name = "release_test",
    commands = ["//tools:pmukit"],
    libraries = LIBRARIES,
    programs = {
        "aie_program.cc": ["//aie:core"],
        "ibs_program.cc": ["//ibs"],
    },
)
