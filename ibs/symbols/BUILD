load("//tools/build:defs.bzl", "PROJECT", "PUBLIC", "pmukit_fuzzer", "pmukit_library", "pmukit_test")

pmukit_library(
    name = "symbol_source",
    visibility = PUBLIC,
)

pmukit_library(
    name = "site",
    visibility = PUBLIC,
)

pmukit_library(
    name = "place",
    visibility = ["//ibs:__subpackages__"],
    deps = [
        ":site",
        ":symbol_source",
    ],
)

pmukit_library(
    name = "mappings",
    visibility = ["//ibs:__subpackages__"],
    deps = [
        ":place",
        "@abseil-cpp//absl/hash",
    ],
)

pmukit_library(
    name = "binary_list",
    deps = [
        ":mappings",
        ":this_machine",
        "//ibs/perfdata:record",
        "//ibs/perfdata:task_records",
        "@abseil-cpp//absl/container:node_hash_set",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "task_tracker",
    visibility = ["//ibs:__subpackages__"],
    deps = [
        ":binary_list",
        ":mappings",
        ":name_pool",
        "//ibs/perfdata:record",
        "//ibs/perfdata:task_records",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "place_index",
    visibility = ["//ibs:__subpackages__"],
    deps = [
        ":mappings",
        ":place",
        ":place_table",
    ],
)

pmukit_library(
    name = "name_pool",
    visibility = ["//ibs:__subpackages__"],
    deps = [
        ":place",
        ":site",
        "//common/base:intern_pool",
        "//common/binary:source_line",
        "//common/text:plain_text",
    ],
)

pmukit_library(
    name = "binary_loader",
    visibility = PROJECT,
    deps = [
        ":place",
        "//common/base:diagnostics",
        "//common/binary:direct_call",
        "//common/binary:source_line",
        "//common/binary:unwind_rule",
    ],
)

pmukit_library(
    name = "namer",
    visibility = ["//ibs:__subpackages__"],
    deps = [
        ":binary_loader",
        ":name_pool",
        ":place",
        "//common/base:pipeline",
        "//common/base:radix_sort",
        "//common/base:status_macros",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "symbol_lines",
    deps = [
        "//common/io:input",
        "//common/io:text_file",
        "//common/text:spaces",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "jit_map",
    deps = [
        ":binary_loader",
        ":symbol_lines",
        "//common/base:status_macros",
        "//common/binary:address_space",
        "//common/binary:demangled_names",
        "//common/io:input",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "kallsyms",
    deps = [
        ":binary_loader",
        ":symbol_lines",
        "//common/base:status_macros",
        "//common/io:input",
        "//common/text:spaces",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "file_search",
    deps = [
        ":name_warnings",
        ":place",
        ":this_machine",
        "//common/base:status_macros",
        "//common/binary:elf_file",
        "//common/text:plain_text",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "file_symbols",
    visibility = PUBLIC,
    deps = [
        ":binary_loader",
        ":file_search",
        ":jit_map",
        ":kallsyms",
        ":module_names",
        ":symbol_source",
        ":this_machine",
        "//common/base:load_cache",
        "//common/base:status_macros",
        "//common/binary:module",
        "//common/text:quote",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_test(
    name = "symbols_test",
    deps = [
        ":file_symbols",
        "//common/base:test_status",
        "//common/io:test_files",
    ],
)

pmukit_fuzzer(
    name = "symbol_lists_fuzzer",
    deps = [
        ":jit_map",
        ":kallsyms",
    ],
)

pmukit_test(
    name = "mappings_test",
    deps = [":mappings"],
)

pmukit_library(
    name = "place_table",
    visibility = ["//ibs:__subpackages__"],
    deps = [
        ":place",
        "//common/base:huge_pages",
    ],
)

pmukit_library(
    name = "this_machine",
    deps = [
        "//common/io:descriptor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "module_names",
    deps = [
        ":binary_loader",
        ":name_warnings",
        "//common/binary:module",
        "//common/io:user_access",
        "//ibs/data:module_data",
    ],
)

pmukit_library(
    name = "name_warnings",
    deps = [
        ":place",
        "//common/base:diagnostics",
        "//common/text:plain_text",
    ],
)
