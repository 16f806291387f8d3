load("//tools/build:defs.bzl", "PROJECT", "PUBLIC", "pmukit_library", "pmukit_test")

pmukit_library(
    name = "base",
    but = [
        "packed",
        "status_macros",
    ],
    files = ["*"],
    visibility = PROJECT,
    deps = [
        ":status_macros",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/hash",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "packed",
    visibility = PUBLIC,
)

pmukit_library(
    name = "status_macros",
    visibility = PROJECT,
    deps = ["@abseil-cpp//absl/status"],
)

pmukit_test(
    name = "radix_sort_test",
    deps = [":base"],
)

pmukit_test(
    name = "spare_threads_test",
    deps = [":base"],
)

pmukit_test(
    name = "pipeline_test",
    deps = [":base"],
)

pmukit_library(
    name = "test_status",
    testonly = True,
    visibility = PROJECT,
    deps = [
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
    ],
)

pmukit_library(
    name = "test_partition",
    testonly = True,
    visibility = [
        "//cell:__pkg__",
        "//ebb:__pkg__",
    ],
)

pmukit_test(
    name = "partition_test",
    deps = [
        ":base",
        ":test_partition",
    ],
)

pmukit_library(
    name = "test_allocations",
    testonly = True,
    visibility = [
        "//aie:__pkg__",
        "//bench:__pkg__",
        "//cell:__pkg__",
        "//ebb:__pkg__",
    ],
    alwayslink = True,
)

pmukit_test(
    name = "diagnostics_test",
    deps = [":base"],
)

pmukit_test(
    name = "address_directory_test",
    deps = [":base"],
)
