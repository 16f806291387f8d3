load("//tools/build:defs.bzl", "PROJECT", "PUBLIC", "pmukit_fuzzer", "pmukit_library", "pmukit_test")

pmukit_library(
    name = "ebb",
    visibility = PUBLIC,
    deps = [
        ":core",
        ":perf_catalog",
    ],
)

# What needs no ELF or JSON library.
pmukit_library(
    name = "core",
    visibility = PUBLIC,
    deps = [
        ":branch_history",
        ":catalog",
        ":event",
        ":family",
        ":group",
        ":perf_event",
        ":period",
        ":plan",
        ":refusal",
        ":registers",
        "//ebb/runtime:probe",
        "//ebb/runtime:profiler",
        "//ebb/runtime:sampler",
    ],
)

pmukit_library(
    name = "period",
    visibility = PUBLIC,
)

pmukit_test(
    name = "period_test",
    deps = [":period"],
)

pmukit_library(
    name = "registers",
    files = [
        "cpu",
        "registers",
    ],
    visibility = PUBLIC,
    deps = ["//common/registers"],
)

pmukit_library(
    name = "family",
    visibility = PUBLIC,
    deps = [
        ":registers",
        "//common/base:status_macros",
        "//common/registers",
        "//common/registers:lookup",
        "@abseil-cpp//absl/status:statusor",
    ],
)

pmukit_library(
    name = "branch_history",
    visibility = PUBLIC,
    deps = [":registers"],
)

pmukit_test(
    name = "branch_history_test",
    deps = [":branch_history"],
)

pmukit_library(
    name = "event",
    visibility = PUBLIC,
    deps = [":period"],
)

pmukit_library(
    name = "event_fields",
    deps = [
        ":event",
        ":registers",
    ],
)

pmukit_library(
    name = "group",
    files = [
        "group",
        "group_explain",
        "group_rules",
    ],
    visibility = PUBLIC,
    deps = [
        ":event",
        ":event_fields",
        ":registers",
        "//common/base:packed",
    ],
)

pmukit_library(
    name = "test_events",
    testonly = True,
    visibility = PROJECT,
    deps = [
        ":event",
        ":event_fields",
        ":registers",
    ],
)

pmukit_test(
    name = "group_test",
    deps = [
        ":group",
        ":refusal",
        ":test_events",
        "//common/base:test_allocations",
        "//common/base:test_status",
    ],
)

pmukit_library(
    name = "refusal",
    visibility = PUBLIC,
    deps = [
        ":event",
        ":event_fields",
        ":family",
        ":group",
        ":registers",
        "//common/registers:codec",
        "//common/text",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "perf_event",
    visibility = PUBLIC,
    deps = [":event"],
)

pmukit_library(
    name = "plan",
    files = [
        "arranger",
        "plan",
    ],
    visibility = PUBLIC,
    deps = [
        ":alternatives",
        ":event",
        ":event_fields",
        ":group",
        ":refusal",
        ":registers",
        "//common/base",
        "@abseil-cpp//absl/container:inlined_vector",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_test(
    name = "plan_test",
    deps = [
        ":group",
        ":plan",
        ":test_events",
        "//common/base:test_partition",
        "//common/base:test_status",
    ],
)

pmukit_library(
    name = "catalog",
    files = [
        "catalog",
        "generic_events",
    ],
    visibility = PUBLIC,
    deps = [
        ":event",
        ":family",
        ":registers",
        "//common/base:status_macros",
        "//common/text",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "perf_catalog",
    visibility = PUBLIC,
    deps = [
        ":catalog",
        ":family",
        ":registers",
        "//common/base:status_macros",
        "//common/io:input",
        "//common/io:text_file",
        "//common/text",
        "//common/text:json_walk",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_test(
    name = "catalog_test",
    deps = [
        ":catalog",
        ":perf_catalog",
        "//common/base:test_status",
        "//common/io:test_files",
    ],
)

pmukit_fuzzer(
    name = "perf_catalog_fuzzer",
    deps = [
        ":group",
        ":perf_catalog",
        ":plan",
    ],
)

pmukit_library(
    name = "alternatives",
    visibility = ["//tools/ebb:__pkg__"],
    deps = [
        ":event",
        ":event_fields",
        ":registers",
        "@abseil-cpp//absl/container:inlined_vector",
    ],
)

pmukit_library(
    name = "short_period",
    visibility = [
        "//ebb/runtime:__pkg__",
        "//tools/ebb:__pkg__",
    ],
    deps = [
        ":event",
        ":period",
        ":registers",
        "@abseil-cpp//absl/strings",
    ],
)
