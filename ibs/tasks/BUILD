load("//tools/build:defs.bzl", "pmukit_library", "pmukit_test")

pmukit_library(
    name = "tasks",
    files = ["*"],
    visibility = [
        "//ibs/heap:__pkg__",
        "//ibs/sharing:__pkg__",
        "//ibs/stream:__pkg__",
        "//ibs/symbols:__pkg__",
    ],
    deps = [
        "//common/base",
        "//common/io:descriptor",
        "//ibs/perfdata:reader",
        "//ibs/perfdata:record",
        "//ibs/profile",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/hash",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_test(
    name = "mappings_test",
    deps = [":tasks"],
)

pmukit_test(
    name = "process_image_test",
    deps = [
        ":tasks",
        "//common/io:test_files",
        "@abseil-cpp//absl/strings",
    ],
)
