load("//tools/build:defs.bzl", "PROJECT", "pmukit_fuzzer", "pmukit_library", "pmukit_test")

pmukit_library(
    name = "demangle",
    visibility = PROJECT,
    deps = [":demanglers"],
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
    deps = [":demangle"],
)

pmukit_fuzzer(
    name = "demangle_fuzzer",
    deps = [":demangle"],
)

pmukit_library(
    name = "address_space",
    visibility = PROJECT,
)

pmukit_library(
    name = "symbol_table",
    visibility = PROJECT,
)

pmukit_library(
    name = "source_line",
    visibility = PROJECT,
)

pmukit_library(
    name = "demangled_names",
    visibility = PROJECT,
    deps = [
        ":demangle",
        "@abseil-cpp//absl/container:flat_hash_map",
    ],
)

pmukit_library(
    name = "elf_file",
    visibility = PROJECT,
    deps = [
        "//common/io:descriptor",
        "@abseil-cpp//absl/strings",
        "@elfutils//:dw",
        "@elfutils//:elf",
        "@zlib",
    ],
)

pmukit_library(
    name = "elf_symbols",
    deps = [
        ":elf_file",
        ":symbol_table",
        "//common/base:endian",
        "@abseil-cpp//absl/container:flat_hash_map",
    ],
)

pmukit_library(
    name = "debug_info",
    deps = [
        ":address_space",
        ":elf_file",
        ":source_line",
        "@elfutils//:dw",
    ],
)

pmukit_library(
    name = "module",
    visibility = PROJECT,
    deps = [
        ":debug_info",
        ":demangled_names",
        ":elf_file",
        ":elf_symbols",
        ":source_line",
        ":symbol_table",
    ],
)

pmukit_fuzzer(
    name = "module_fuzzer",
    deps = [
        ":elf_symbols",
        ":module",
        "//common/io:descriptor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_test(
    name = "address_space_test",
    deps = [":address_space"],
)
