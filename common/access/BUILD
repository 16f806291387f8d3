load("@rules_cc//cc:defs.bzl", "cc_test")
load("//tools/build:defs.bzl", "PROJECT", "pmukit_fuzzer", "pmukit_library", "pmukit_test")

pmukit_library(
    name = "data_site",
    visibility = PROJECT,
    deps = ["//common/binary:data_type"],
)

pmukit_library(
    name = "member_path",
    visibility = PROJECT,
    deps = [":data_site"],
)

pmukit_library(
    name = "binary_data",
    visibility = ["//ibs:__subpackages__"],
    deps = [
        ":data_site",
        ":member_path",
    ],
)

pmukit_library(
    name = "data_namer",
    visibility = PROJECT,
    deps = [
        ":binary_data",
        ":data_site",
        "//common/base:intern_pool",
        "//common/binary:type_pool",
        "//ibs/symbols:namer",
    ],
)

pmukit_library(
    name = "data_finder",
    visibility = ["//ibs:__subpackages__"],
    deps = [
        ":binary_data",
        ":data_namer",
        ":data_site",
        "//ibs/symbols:mappings",
        "@abseil-cpp//absl/container:flat_hash_map",
    ],
)

pmukit_library(
    name = "jump_tables",
    deps = [
        "//common/base:endian",
        "//common/binary:instruction",
        "//common/binary:loaded_image",
        "@abseil-cpp//absl/functional:function_ref",
    ],
)

pmukit_library(
    name = "flow_graph",
    deps = [
        ":jump_tables",
        "//common/binary:function_info",
        "//common/binary:instruction",
        "//common/binary:loaded_image",
        "@abseil-cpp//absl/container:inlined_vector",
    ],
)

pmukit_library(
    name = "terms",
    deps = ["@abseil-cpp//absl/container:flat_hash_map"],
)

pmukit_library(
    name = "value_flow",
    deps = [
        ":flow_graph",
        ":terms",
        "@abseil-cpp//absl/container:flat_hash_map",
    ],
)

pmukit_library(
    name = "bit_use",
    deps = ["//common/binary:instruction"],
)

pmukit_library(
    name = "value_uses",
    deps = [
        ":bit_use",
        ":member_path",
        ":value_flow",
    ],
)

pmukit_library(
    name = "lead",
    deps = [
        ":binary_data",
        ":member_path",
        "@abseil-cpp//absl/container:inlined_vector",
        "@abseil-cpp//absl/functional:function_ref",
    ],
)

pmukit_library(
    name = "neighbours",
    deps = [
        ":lead",
        ":member_path",
        "//common/binary:data_info",
        "@abseil-cpp//absl/container:flat_hash_set",
    ],
)

pmukit_library(
    name = "claims",
    deps = [
        ":lead",
        ":value_flow",
        "//common/binary:data_info",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:inlined_vector",
    ],
)

pmukit_library(
    name = "variable_claims",
    deps = [
        ":claims",
        "//common/binary:function_info",
        "@abseil-cpp//absl/container:inlined_vector",
        "@elfutils//:dw",
    ],
)

pmukit_library(
    name = "function_accesses",
    deps = [
        ":binary_data",
        ":claims",
        ":neighbours",
        ":value_uses",
        ":variable_claims",
        "//common/binary:data_info",
        "//common/binary:instruction",
        "//common/binary:loaded_image",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:flat_hash_set",
    ],
)

pmukit_library(
    name = "module_data",
    visibility = PROJECT,
    deps = [
        ":binary_data",
        ":function_accesses",
        "//common/base:load_cache",
        "//common/binary:module",
        "@abseil-cpp//absl/status",
    ],
)

pmukit_fuzzer(
    name = "module_data_fuzzer",
    deps = [
        ":module_data",
        "//common/binary:elf_symbols",
        "//common/binary:type_pool",
    ],
)

pmukit_library(
    name = "test_binary",
    testonly = True,
    deps = [
        ":module_data",
        "//common/base:test_status",
        "//common/binary:elf_symbols",
        "//common/binary:module",
        "//common/io:test_files",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest",
    ],
)

pmukit_library(
    name = "patterns_test",
    testonly = True,
    data = ["test_patterns.cc"],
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
        "//common/binary:dwarf_entry",
        "@abseil-cpp//absl/strings",
        "@elfutils//:dw",
    ],
)

pmukit_test(
    name = "samples_test",
    deps = [
        ":test_binary",
        "//common/base:test_status",
        "//common/binary:elf_symbols",
        "//common/io:test_files",
        "//ibs/analysis:export",
        "//ibs/symbols:file_symbols",
        "//ibs/testing:capture_writer",
        "@abseil-cpp//absl/strings",
    ],
)
