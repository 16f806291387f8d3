load("//tools/build:defs.bzl", "PROJECT", "pmukit_library", "pmukit_test")

pmukit_library(
    name = "profile",
    files = ["*"],
    visibility = PROJECT,
    deps = [
        "//common/access:values",
        "//common/base",
        "//common/binary:values",
        "//common/document",
        "//common/text",
        "//ibs/perfdata:record",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/container:inlined_vector",
        "@abseil-cpp//absl/container:node_hash_set",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/hash",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_test(
    name = "histogram_test",
    deps = [":profile"],
)

pmukit_test(
    name = "key_table_test",
    deps = [":profile"],
)

pmukit_test(
    name = "footprint_test",
    deps = [
        ":profile",
        "//common/base",
    ],
)

pmukit_test(
    name = "timeline_test",
    deps = [":profile"],
)
