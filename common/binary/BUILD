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
    implementation_deps = ["//common/base:radix_sort"],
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
        "//common/base:status_macros",
        "//common/io:descriptor",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@elfutils//:dw",
        "@elfutils//:elf",
        "@zlib",
    ],
)

pmukit_library(
    name = "elf_symbols",
    visibility = PROJECT,
    deps = [
        ":elf_file",
        ":symbol_table",
        "//common/base:endian",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/functional:function_ref",
    ],
)

pmukit_library(
    name = "debug_info",
    deps = [
        ":address_space",
        ":compressed_sections",
        ":dwarf_damage",
        ":elf_file",
        ":inline_index",
        ":source_line",
        "@abseil-cpp//absl/status",
        "@elfutils//:dw",
    ],
)

pmukit_library(
    name = "module",
    visibility = PROJECT,
    deps = [
        ":call_frames",
        ":compressed_sections",
        ":data_info",
        ":debug_info",
        ":demangled_names",
        ":direct_call",
        ":disassembly",
        ":elf_file",
        ":elf_symbols",
        ":function_ranges",
        ":loaded_image",
        ":source_line",
        ":symbol_table",
        ":unwind_rule",
        "//common/base:endian",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_fuzzer(
    name = "module_fuzzer",
    deps = [
        ":elf_symbols",
        ":module",
    ],
)

pmukit_test(
    name = "address_space_test",
    deps = [":address_space"],
)

pmukit_library(
    name = "compressed_sections",
    deps = [
        ":elf_file",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@xz//:lzma",
        "@zstd",
    ],
)

pmukit_library(
    name = "function_ranges",
    deps = [
        ":elf_file",
        "//common/base:endian",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@elfutils//:dw",
    ],
)

pmukit_library(
    name = "call_frames",
    deps = [
        ":unwind_rule",
        "@elfutils//:dw",
    ],
)

pmukit_library(
    name = "inline_index",
    deps = [
        ":address_space",
        ":demangle",
        ":source_line",
        "@elfutils//:dw",
    ],
)

pmukit_library(
    name = "unwind_rule",
    visibility = PROJECT,
    deps = ["//common/base:endian"],
)

pmukit_library(
    name = "data_type",
    visibility = PROJECT,
)

pmukit_library(
    name = "type_pool",
    visibility = PROJECT,
    deps = [
        ":data_type",
        "@abseil-cpp//absl/container:node_hash_map",
        "@abseil-cpp//absl/hash",
    ],
)

pmukit_library(
    name = "instruction",
    implementation_deps = ["@pmukit_zydis//:zydis"],
    visibility = PROJECT,
)

pmukit_library(
    name = "dwarf_entry",
    visibility = PROJECT,
    deps = ["@elfutils//:dw"],
)

pmukit_library(
    name = "scope_index",
    deps = [
        ":address_space",
        ":dwarf_entry",
        ":inline_index",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/container:node_hash_map",
        "@abseil-cpp//absl/strings",
        "@elfutils//:dw",
    ],
)

pmukit_library(
    name = "type_names",
    deps = [
        ":dwarf_entry",
        ":scope_index",
        "//common/text:plain_text",
        "@abseil-cpp//absl/container:node_hash_map",
        "@abseil-cpp//absl/strings",
        "@elfutils//:dw",
    ],
)

pmukit_library(
    name = "type_origin",
    deps = [
        ":data_type",
        ":dwarf_entry",
        "@abseil-cpp//absl/strings",
        "@elfutils//:dw",
    ],
)

pmukit_library(
    name = "type_reader",
    deps = [
        ":data_type",
        ":dwarf_entry",
        ":scope_index",
        ":type_names",
        ":type_origin",
        ":type_pool",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/strings",
        "@elfutils//:dw",
    ],
)

pmukit_library(
    name = "function_info",
    visibility = PROJECT,
    deps = [
        ":dwarf_entry",
        ":inline_index",
        ":instruction",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@elfutils//:dw",
    ],
)

pmukit_library(
    name = "loaded_image",
    visibility = PROJECT,
    deps = [
        ":demangle",
        ":elf_file",
        ":elf_symbols",
        "//common/base:endian",
        "@abseil-cpp//absl/container:flat_hash_map",
    ],
)

pmukit_library(
    name = "data_info",
    visibility = PROJECT,
    deps = [
        ":compressed_sections",
        ":data_type",
        ":dwarf_damage",
        ":dwarf_entry",
        ":elf_file",
        ":function_info",
        ":inline_index",
        ":scope_index",
        ":type_reader",
        "@abseil-cpp//absl/status",
        "@elfutils//:dw",
    ],
)

pmukit_library(
    name = "disassembly",
    srcs = [
        "disassembly.cc",
        "gnu_mnemonic.cc",
        "gnu_syntax.cc",
    ],
    hdrs = [
        "disassembly.h",
        "gnu_mnemonic.h",
        "gnu_syntax.h",
    ],
    implementation_deps = ["@pmukit_zydis//:zydis"],
    deps = [
        "@abseil-cpp//absl/algorithm:container",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "dwarf_damage",
    deps = [
        ":dwarf_entry",
        ":elf_file",
        "//common/base:status_macros",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
        "@elfutils//:dw",
    ],
)

pmukit_library(
    name = "direct_call",
    visibility = PROJECT,
    deps = ["@abseil-cpp//absl/strings"],
)
