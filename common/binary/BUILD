load("//tools/build:defs.bzl", "PROJECT", "pmukit_fuzzer", "pmukit_library", "pmukit_test")

pmukit_library(
    name = "binary",
    but = [
        "cxx_demangler",
        "data_type",
        "demangler_budget",
        "demanglers",
        "direct_call",
        "gpr",
        "routines",
        "rust_demangler",
        "rust_sources",
        "source_line",
        "type_pool",
        "unwind_rule",
    ],
    files = ["*"],
    visibility = [
        "//bench:__pkg__",
        "//common/access:__pkg__",
        "//ibs/stream:__pkg__",
        "//ibs/symbols:__pkg__",
        "//ibs/testing:__pkg__",
    ],
    deps = [
        ":demanglers",
        ":values",
        "//common/base",
        "//common/base:status_macros",
        "//common/io:descriptor",
        "//common/text",
        "@abseil-cpp//absl/algorithm:container",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/container:node_hash_map",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
        "@elfutils//:dw",
        "@elfutils//:elf",
        "@libdeflate//:deflate",
        "@pmukit_zydis//:zydis",
        "@xz//:lzma",
        "@zlib",
        "@zstd",
    ],
)

# What needs no ELF library.
pmukit_library(
    name = "values",
    files = [
        "data_type",
        "direct_call",
        "gpr",
        "routines",
        "rust_sources",
        "source_line",
        "type_pool",
        "unwind_rule",
    ],
    visibility = PROJECT,
    deps = [
        "//common/base",
        "@abseil-cpp//absl/container:node_hash_map",
        "@abseil-cpp//absl/hash",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "demanglers",
    srcs = [
        "cxx_demangler.c",
        "rust_demangler.c",
    ],
    hdrs = [
        "demangler_budget.h",
        "demanglers.h",
    ],
    implementation_deps = ["@pmukit_libiberty//:demanglers"],
)

pmukit_test(
    name = "demangle_test",
    deps = [":binary"],
)

pmukit_fuzzer(
    name = "demangle_fuzzer",
    deps = [":binary"],
)

pmukit_fuzzer(
    name = "module_fuzzer",
    deps = [
        ":binary",
        ":test_fuzz_input",
    ],
)

pmukit_library(
    name = "test_fuzz_input",
    testonly = True,
    visibility = ["//common/access:__pkg__"],
    deps = [
        ":binary",
        "//common/base",
    ],
)

pmukit_test(
    name = "address_space_test",
    deps = [":binary"],
)
