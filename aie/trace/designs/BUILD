load("//tools/build:defs.bzl", "pmukit_fuzzer", "pmukit_library", "pmukit_test")

pmukit_library(
    name = "configuration",
    files = [
        "configuration",
        "declaration",
        "meaning",
        "mlir_tokens",
        "module_writer",
        "ports",
    ],
    visibility = ["//aie/trace/planning:__pkg__"],
    deps = [
        "//aie:device",
        "//aie:event_names",
        "//aie:events",
        "//aie:names",
        "//aie/trace/decoding:design",
        "//aie/trace/decoding:registers",
        "//aie/trace/decoding:wording",
        "//common/registers",
        "//common/text",
        "//common/text:finding",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "design_reader",
    files = [
        "check",
        "design_reader",
        "elf_reader",
        "instruction_reader",
        "mlir_device",
        "mlir_reader",
        "mlir_slices",
        "readers",
        "xdp_reader",
    ],
    visibility = [
        "//aie/trace:__pkg__",
        "//aie/trace/decoding:__pkg__",
        "//aie/trace/reports:__pkg__",
        "//tools/aie:__pkg__",
    ],
    deps = [
        ":configuration",
        "//aie:device",
        "//aie:event_names",
        "//aie:events",
        "//aie:family",
        "//aie/trace/decoding:arrays",
        "//aie/trace/decoding:buffer",
        "//aie/trace/decoding:design",
        "//aie/trace/decoding:registers",
        "//aie/trace/decoding:wording",
        "//common/base",
        "//common/base:status_macros",
        "//common/io:input",
        "//common/io:raw_input",
        "//common/io:text_file",
        "//common/text",
        "//common/text:finding",
        "//common/text:json_walk",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@re2",
    ],
)

pmukit_fuzzer(
    name = "design_fuzzer",
    deps = [
        ":design_reader",
        "//aie/trace/planning:plan",
    ],
)

pmukit_library(
    name = "test_designs",
    testonly = True,
    visibility = ["//aie/trace/planning:__pkg__"],
    deps = [
        ":design_reader",
        "//aie/trace/decoding:design",
        "//aie/trace/decoding:test_traces",
        "//common/base:test_status",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_test(
    name = "design_reader_test",
    deps = [
        ":design_reader",
        ":test_designs",
        "//aie/trace/decoding:test_traces",
        "//common/base:test_status",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_test(
    name = "check_test",
    deps = [
        ":design_reader",
        ":test_designs",
        "//aie/trace/decoding:arrays",
        "//aie/trace/planning:plan",
        "//common/base:test_status",
        "@abseil-cpp//absl/strings",
    ],
)
