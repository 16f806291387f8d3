load("//tools/build:defs.bzl", "PROJECT")
load("//tools/build:precompiled.bzl", "precompiled_header")

package(default_visibility = PROJECT)

# Set by .bazelrc, and so never in a consumer's build.
config_setting(
    name = "enabled",
    constraint_values = ["@platforms//cpu:x86_64"],
    define_values = {"pmukit_precompile": "true"},
)

precompiled_header(
    name = "for_libraries",
    src = "library_headers.h",
    deps = [
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

precompiled_header(
    name = "for_tests",
    testonly = True,
    src = "test_headers.h",
    copts = ["-O0"],
    deps = [
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest",
    ],
)
