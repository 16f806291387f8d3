load("//tools/build:defs.bzl", "PROJECT", "PUBLIC", "pmukit_library", "pmukit_test")

package(default_visibility = PROJECT)

pmukit_library(name = "endian")

pmukit_library(name = "huge_pages")

pmukit_library(name = "radix_sort")

pmukit_test(
    name = "radix_sort_test",
    deps = [":radix_sort"],
)

pmukit_library(
    name = "packed",
    visibility = PUBLIC,
)

pmukit_library(
    name = "pipeline",
    linkopts = ["-pthread"],
    deps = [
        ":status_macros",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
    ],
)

pmukit_test(
    name = "pipeline_test",
    deps = [":pipeline"],
)

pmukit_library(
    name = "status_macros",
    deps = ["@abseil-cpp//absl/status"],
)

pmukit_library(
    name = "test_status",
    testonly = True,
    deps = [
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
    ],
)

pmukit_library(name = "partition")

pmukit_library(
    name = "test_partition",
    testonly = True,
)

pmukit_test(
    name = "partition_test",
    deps = [
        ":partition",
        ":test_partition",
    ],
)

pmukit_library(
    name = "test_allocations",
    testonly = True,
    alwayslink = True,
)

pmukit_library(
    name = "intern_pool",
    deps = [
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/hash",
    ],
)

pmukit_library(name = "load_cache")

pmukit_library(
    name = "diagnostics",
    implementation_deps = ["@abseil-cpp//absl/strings"],
)

pmukit_test(
    name = "diagnostics_test",
    deps = [":diagnostics"],
)
