load("//tools/build:defs.bzl", "PUBLIC", "pmukit_fuzzer", "pmukit_library", "pmukit_test")

pmukit_library(
    name = "symbol_source",
    visibility = PUBLIC,
)

pmukit_library(
    name = "site",
    visibility = PUBLIC,
)

pmukit_library(
    name = "address_space",
)

pmukit_library(
    name = "locator",
    visibility = ["//ibs:__subpackages__"],
    deps = [
        ":address_space",
        ":site",
        ":symbol_source",
        "//ibs/perfdata:record",
        "//ibs/perfdata:task_records",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:node_hash_map",
        "@abseil-cpp//absl/container:node_hash_set",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "symbol_table",
)

pmukit_library(
    name = "text_symbols",
    deps = [
        ":address_space",
        ":symbol_table",
        "//common/base:status_macros",
        "//common/io:input",
        "//common/io:text_file",
        "//common/text:spaces",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "elf_file",
    deps = [
        ":address_space",
        ":symbol_table",
        "//common/base:endian",
        "//common/binary:demangle",
        "//common/io:descriptor",
        "@abseil-cpp//absl/strings",
        "@elfutils//:dw",
        "@elfutils//:elf",
    ],
)

pmukit_library(
    name = "file_symbols",
    visibility = PUBLIC,
    deps = [
        ":elf_file",
        ":symbol_source",
        ":text_symbols",
        "//common/base:status_macros",
        "//common/binary:demangle",
        "//common/text:quote",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_test(
    name = "symbols_test",
    deps = [
        ":address_space",
        ":file_symbols",
        "//common/base:test_status",
        "//common/io:test_files",
    ],
)

pmukit_fuzzer(
    name = "text_symbols_fuzzer",
    deps = [":text_symbols"],
)

pmukit_fuzzer(
    name = "elf_file_fuzzer",
    deps = [
        ":elf_file",
        ":symbol_table",
        "//common/binary:demangle",
        "//common/io:descriptor",
        "@abseil-cpp//absl/strings",
    ],
)
