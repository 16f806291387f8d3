load("//tools/build:defs.bzl", "PUBLIC", "pmukit_library", "pmukit_test")

# Declarations and their compile-time accessors: headers only, with no dependencies.
pmukit_library(
    name = "registers",
    files = [
        "family",
        "field",
        "generation_set",
        "register",
        "register_value",
    ],
    visibility = PUBLIC,
)

pmukit_library(
    name = "lookup",
    visibility = PUBLIC,
    deps = [
        ":registers",
        "//common/base:status_macros",
        "//common/text",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "codec",
    visibility = PUBLIC,
    deps = [
        ":lookup",
        ":registers",
        "//common/base:status_macros",
        "//common/text",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "test_family",
    testonly = True,
    deps = [":registers"],
)

pmukit_test(
    name = "register_test",
    deps = [
        ":registers",
        ":test_family",
    ],
)

pmukit_test(
    name = "codec_test",
    deps = [
        ":codec",
        ":lookup",
        ":test_family",
        "//common/base:test_status",
        "@abseil-cpp//absl/strings",
    ],
)
