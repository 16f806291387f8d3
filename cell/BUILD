load("//tools/build:defs.bzl", "PUBLIC", "pmukit_fuzzer", "pmukit_library", "pmukit_test")

pmukit_library(
    name = "cell",
    visibility = PUBLIC,
    deps = [
        ":core",
        ":event_names",
        ":trace_file",
        "//cell/oprofile:catalog",
        "//cell/oprofile:lint",
    ],
)

# What needs no ELF or JSON library.
pmukit_library(
    name = "core",
    visibility = PUBLIC,
    deps = [
        ":describe",
        ":explain",
        ":family",
        ":group",
        ":plan",
        ":registers",
        ":run",
        ":signal",
        ":spu_interval",
        ":spu_trace",
    ],
)

pmukit_library(
    name = "registers",
    visibility = PUBLIC,
    deps = ["//common/registers"],
)

pmukit_library(
    name = "family",
    visibility = PUBLIC,
    deps = [
        ":registers",
        "//common/registers",
    ],
)

pmukit_library(
    name = "group",
    visibility = PUBLIC,
)

pmukit_library(
    name = "signal",
    files = [
        "misnomers",
        "signal",
    ],
    visibility = PUBLIC,
)

pmukit_library(
    name = "run",
    files = [
        "bus",
        "run",
    ],
    visibility = PUBLIC,
    deps = [
        ":group",
        ":registers",
        ":signal",
        "//common/base:packed",
    ],
)

pmukit_library(
    name = "describe",
    visibility = PUBLIC,
    deps = [
        ":group",
        ":registers",
        ":run",
        ":signal",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "explain",
    visibility = PUBLIC,
    deps = [
        ":describe",
        ":registers",
        ":run",
        ":signal",
        "//common/text",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_test(
    name = "run_test",
    deps = [
        ":describe",
        ":explain",
        ":run",
        ":signal",
        "//common/base:test_allocations",
        "//common/base:test_status",
    ],
)

pmukit_library(
    name = "plan",
    visibility = PUBLIC,
    deps = [
        ":describe",
        ":run",
        "//common/base",
        "//common/base:status_macros",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "test_events",
    testonly = True,
    visibility = ["//bench:__pkg__"],
    deps = [
        ":group",
        ":run",
        ":signal",
    ],
)

pmukit_test(
    name = "plan_test",
    deps = [
        ":event_names",
        ":explain",
        ":plan",
        ":test_events",
        "//common/base:test_partition",
        "//common/base:test_status",
    ],
)

pmukit_library(
    name = "unit_mask",
    visibility = [
        "//tests:__pkg__",
        "//tools/cell:__pkg__",
    ],
    deps = [
        ":registers",
        ":run",
        ":signal",
        "//common/base:status_macros",
        "//common/text",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "event_names",
    visibility = PUBLIC,
    deps = [
        ":group",
        ":registers",
        ":run",
        ":signal",
        ":unit_mask",
        "//cell/oprofile:catalog",
        "//common/base:status_macros",
        "//common/text",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_test(
    name = "event_names_test",
    deps = [
        ":event_names",
        ":group",
        ":signal",
        "//common/base:test_status",
        "//common/text",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "spu_interval",
    visibility = PUBLIC,
)

pmukit_library(
    name = "spu_trace",
    visibility = PUBLIC,
    deps = [":registers"],
)

pmukit_library(
    name = "trace_file",
    visibility = PUBLIC,
    deps = [
        ":spu_trace",
        "//common/base",
        "//common/base:status_macros",
        "//common/io:input",
        "//common/io:raw_input",
        "//common/io:text_file",
        "//common/text",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_test(
    name = "spu_test",
    deps = [
        ":spu_interval",
        ":trace_file",
        "//common/base:test_status",
    ],
)

pmukit_fuzzer(
    name = "trace_file_fuzzer",
    deps = [":trace_file"],
)
