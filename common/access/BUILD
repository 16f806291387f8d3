load("@rules_cc//cc:defs.bzl", "cc_test")
load("//tools/build:defs.bzl", "pmukit_fuzzer", "pmukit_library", "pmukit_test")

pmukit_library(
    name = "access",
    but = [
        "attribution",
        "binary_data",
        "course",
        "member_path",
        "waiter",
    ],
    files = ["*"],
    visibility = ["//ibs/symbols:__pkg__"],
    deps = [
        ":values",
        "//common/base",
        "//common/binary",
        "//common/binary:values",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/container:inlined_vector",
        "@abseil-cpp//absl/container:node_hash_map",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
        "@elfutils//:dw",
    ],
)

# What needs no ELF library.
pmukit_library(
    name = "values",
    files = [
        "attribution",
        "binary_data",
        "course",
        "member_path",
        "waiter",
    ],
    visibility = [
        "//ibs/advice:__pkg__",
        "//ibs/annotate:__pkg__",
        "//ibs/profile:__pkg__",
        "//ibs/stream:__pkg__",
        "//ibs/symbols:__pkg__",
    ],
    deps = [
        "//common/binary:values",
        "@abseil-cpp//absl/container:inlined_vector",
    ],
)

pmukit_fuzzer(
    name = "module_data_fuzzer",
    deps = [
        ":access",
        "//common/binary",
        "//common/binary:test_fuzz_input",
        "//common/binary:values",
    ],
)

pmukit_library(
    name = "test_binary",
    testonly = True,
    visibility = [
        "//ibs/stream:__pkg__",
        "//ibs/testing:__pkg__",
    ],
    deps = [
        ":access",
        "//common/base:test_status",
        "//common/binary",
        "//common/io:test_files",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest",
    ],
)

pmukit_library(
    name = "patterns_test",
    testonly = True,
    data = [
        "test_array_patterns.cc",
        "test_patterns.cc",
    ],
    deps = [
        ":test_binary",
        "//common/io:test_files",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest",
        "@googletest//:gtest_main",
        "@re2",
    ],
    alwayslink = True,
)

cc_test(
    name = "gcc_patterns_test",
    size = "small",
    env = {"PATTERN_COMPILER": "g++"},
    deps = [":patterns_test"],
)

# It needs more than the checkout, so it is one of //tests:peers.
cc_test(
    name = "clang_patterns_test",
    size = "small",
    env = {"PATTERN_COMPILER": "clang++-19"},
    tags = [
        "external",
        "manual",
    ],
    visibility = ["//tests:__pkg__"],
    deps = [":patterns_test"],
)

pmukit_test(
    name = "limits_test",
    deps = [
        ":test_binary",
        "//common/base:test_status",
        "//common/binary",
        "@abseil-cpp//absl/strings",
        "@elfutils//:dw",
    ],
)

pmukit_test(
    name = "find_waiter_test",
    deps = [
        ":access",
        ":test_binary",
        "//common/base:test_status",
        "//common/binary",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_test(
    name = "find_courses_test",
    deps = [
        ":access",
        ":test_binary",
        "//common/base:test_status",
        "//common/binary",
    ],
)
