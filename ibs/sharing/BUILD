load("//tools/build:defs.bzl", "pmukit_library")

pmukit_library(
    name = "sharing",
    files = ["*"],
    visibility = [
        "//ibs/report:__pkg__",
        "//ibs/tally:__pkg__",
    ],
    deps = [
        "//common/io:scratch_log",
        "//ibs/profile",
        "//ibs/stream",
        "@abseil-cpp//absl/container:flat_hash_map",
    ],
)
