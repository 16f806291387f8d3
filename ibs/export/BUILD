load("//tools/build:defs.bzl", "pmukit_library")

pmukit_library(
    name = "export",
    files = ["*"],
    visibility = [
        "//ibs/analysis:__pkg__",
        "//ibs/stream:__pkg__",
        "//ibs/tally:__pkg__",
        "//tools/ibs:__pkg__",
    ],
    deps = [
        "//common/base",
        "//common/base:status_macros",
        "//common/document",
        "//common/parquet",
        "//common/registers",
        "//common/text",
        "//ibs:capture",
        "//ibs:family",
        "//ibs:sample",
        "//ibs/profile",
        "//ibs/stream",
        "//ibs/symbols:namer",
        "//ibs/tally",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/container:node_hash_map",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)
