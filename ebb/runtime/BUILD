load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")
load("//tools/build:defs.bzl", "PROJECT", "PUBLIC", "pmukit_library", "pmukit_test")

pmukit_library(
    name = "handler",
    visibility = PUBLIC,
)

pmukit_library(
    name = "hardware",
    srcs = ["entry.S"],
    hdrs = [
        "hardware.h",
        "layout.h",
    ],
    visibility = ["//bench:__pkg__"],
    deps = [
        ":handler",
        "//ebb:registers",
    ],
)

pmukit_library(
    name = "kernel_group",
    deps = [
        ":hardware",
        "//common/io:descriptor",
        "//ebb:event",
        "//ebb:family",
        "//ebb:perf_event",
        "//ebb:refusal",
        "//ebb:registers",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "sampler",
    visibility = PUBLIC,
    deps = [
        ":handler",
        ":hardware",
        ":kernel_group",
        "//common/base:status_macros",
        "//ebb:branch_history",
        "//ebb:event",
        "//ebb:group",
        "//ebb:period",
        "//ebb:plan",
        "//ebb:registers",
        "//ebb:short_period",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "profiler",
    files = [
        "profiler",
        "sample_buffer",
    ],
    visibility = PUBLIC,
    deps = [
        ":sampler",
        "//common/base:status_macros",
        "//ebb:event",
        "//ebb:period",
        "@abseil-cpp//absl/status:statusor",
    ],
)

pmukit_library(
    name = "probe",
    visibility = PUBLIC,
    deps = [
        ":kernel_group",
        ":sampler",
        "//common/base:status_macros",
        "//ebb:registers",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_test(
    name = "portable_test",
    deps = [
        ":hardware",
        ":probe",
        ":profiler",
    ],
)

pmukit_library(
    name = "test_workloads",
    testonly = True,
    srcs = ["test_workloads.S"],
    visibility = ["//bench:__pkg__"],
    deps = [
        ":handler",
        ":hardware",
    ],
)

# This compiles anywhere, so that the linters see it, but links only for ppc64le.
cc_library(
    name = "guest_test_body",
    testonly = True,
    srcs = ["guest_test.cc"],
    linkstatic = True,
    deps = [
        ":hardware",
        ":kernel_group",
        ":probe",
        ":profiler",
        ":test_workloads",
        "//common/base:test_status",
        "//ebb:catalog",
        "//ebb:group",
        "//ebb:perf_event",
        "//ebb:plan",
        "//ebb:refusal",
        "//ebb:test_events",
        "@googletest//:gtest",
    ],
    alwayslink = True,
)

cc_binary(
    name = "guest_test",
    testonly = True,
    tags = ["manual"],
    visibility = PROJECT,
    deps = [
        ":guest_test_body",
        "@googletest//:gtest_main",
    ],
)
