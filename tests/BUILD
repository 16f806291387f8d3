load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//tools/build:defs.bzl", "pmukit_library", "pmukit_test")
load("//tools/ppc64le:defs.bzl", "ppc64le_programs")

package(default_testonly = True)

# Bazel cannot see what these tests use, so it neither caches them nor picks them by wildcard.
OUTSIDE_BAZEL = [
    "external",
    "manual",
    "no-sandbox",
]

test_suite(
    name = "peers",
    tags = ["manual"],
    tests = [
        ":aie_browser_test",
        ":ebb_guest_test",
        ":ibs_advice_test",
        ":ibs_analysis_peers_test",
        ":ibs_browser_test",
        ":ibs_builds_test",
        ":ibs_clock_test",
        ":ibs_deployments_test",
        ":ibs_duckdb_test",
        ":ibs_heap_peers_test",
        ":ibs_languages_test",
        ":ibs_layout_peers_test",
        ":ibs_listing_peers_test",
        ":ibs_machines_test",
        ":ibs_perf_test",
        ":ibs_race_test",
        ":ibs_record_peers_test",
        ":ibs_view_browser_test",
        ":packages_test",
        "//bench:gate_test",
        "//common/access:clang_patterns_test",
    ],
)

test_suite(
    name = "conformance",
    tags = ["manual"],
    tests = [
        ":aie_conformance_test",
        ":aie_trace_conformance_test",
        ":cell_conformance_test",
        ":ebb_conformance_test",
        ":ibs_conformance_test",
        ":ibs_duckdb_conformance_test",
        ":ibs_uprof_conformance_test",
    ],
)

pmukit_library(
    name = "shell",
    data = [
        "//examples:inputs",
        "//ibs/testing:make_capture",
        "//tools:pmukit",
        "//tools:pmukit-aie",
        "//tools:pmukit-cell",
        "//tools:pmukit-ebb",
        "//tools:pmukit-ibs",
    ],
    visibility = ["//bench:__pkg__"],
    deps = [
        "//common/base:test_status",
        "//common/io:test_files",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest",
    ],
)

pmukit_library(
    name = "perf_peer",
    deps = [
        ":shell",
        "//common/base:test_status",
        "//common/io:test_files",
        "//ibs/perfdata:reader",
        "//ibs/perfdata:record",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
        "@googletest//:gtest",
        "@re2",
    ],
)

pmukit_test(
    name = "cli_test",
    size = "medium",
    deps = [
        ":shell",
        "@abseil-cpp//absl/strings",
        "@nlohmann_json//:json",
    ],
)

pmukit_library(
    name = "doc_examples",
    deps = [
        ":shell",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest",
        "@re2",
    ],
)

pmukit_test(
    name = "docs_test",
    data = [
        "//:docs",
        "//examples:dram_loads",
        "//examples:sources",
        "//tools/reference:registers",
    ],
    deps = [
        ":doc_examples",
        ":shell",
        "//common/io:test_files",
        "@abseil-cpp//absl/strings",
        "@re2",
    ],
)

pmukit_test(
    name = "ibs_commands_test",
    deps = [
        ":shell",
        "//common/io:test_files",
        "//ibs/testing:synthetic",
        "@nlohmann_json//:json",
    ],
)

pmukit_test(
    name = "ibs_memory_test",
    size = "medium",
    tags = ["no-asan"],
    deps = [
        ":shell",
        "//common/io:test_files",
        "//ibs/testing:synthetic",
    ],
)

pmukit_test(
    name = "ibs_perf_test",
    size = "medium",
    env_inherit = ["PMUKIT_PERF"],
    tags = OUTSIDE_BAZEL,
    deps = [
        ":perf_peer",
        ":shell",
        "//common/io:test_files",
        "//ibs/testing:synthetic",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_test(
    name = "ibs_conformance_test",
    size = "medium",
    env_inherit = [
        "PMUKIT_CORPUS",
        "PMUKIT_PERF",
    ],
    tags = OUTSIDE_BAZEL,
    deps = [
        ":perf_peer",
        ":shell",
        "//common/io:test_files",
        "//ibs:sample",
        "//ibs/testing:capture_writer",
        "@abseil-cpp//absl/strings",
        "@nlohmann_json//:json",
        "@re2",
    ],
)

pmukit_test(
    name = "ibs_uprof_conformance_test",
    env_inherit = ["PMUKIT_CORPUS"],
    tags = OUTSIDE_BAZEL,
    deps = [
        ":corpus_table",
        ":shell",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
        "@nlohmann_json//:json",
    ],
)

pmukit_test(
    name = "aie_commands_test",
    deps = [
        ":shell",
        "//aie/results:page",
        "//aie/results:report",
        "@nlohmann_json//:json",
    ],
)

pmukit_test(
    name = "aie_devices_test",
    size = "medium",
    deps = [
        ":shell",
        "//aie:device",
        "//aie:family",
        "//aie/results:test_results",
        "//aie/trace/decoding:test_traces",
        "//common/io:test_files",
        "@abseil-cpp//absl/strings",
        "@nlohmann_json//:json",
    ],
)

pmukit_test(
    name = "aie_conformance_test",
    env_inherit = ["PMUKIT_CORPUS"],
    tags = OUTSIDE_BAZEL,
    deps = [
        ":shell",
        "//aie:family",
        "//aie:metric_sets",
        "//aie:names",
        "//aie:plan",
        "//aie:setup",
        "@abseil-cpp//absl/strings",
        "@nlohmann_json//:json",
    ],
)

pmukit_test(
    name = "aie_trace_commands_test",
    data = [":peak_memory"],
    deps = [
        ":shell",
        "//aie/trace/decoding:test_traces",
        "//aie/trace/reports:report",
        "//common/io:test_files",
        "@abseil-cpp//absl/strings",
        "@nlohmann_json//:json",
    ],
)

pmukit_test(
    name = "aie_trace_conformance_test",
    env_inherit = ["PMUKIT_CORPUS"],
    tags = OUTSIDE_BAZEL,
    deps = [
        ":corpus_table",
        ":shell",
        "//aie:event_names",
        "//aie:family",
        "//aie:names",
        "//aie/trace/decoding:frames",
        "//aie/trace/decoding:spans",
        "//common/base:test_status",
        "//common/io:test_files",
        "@abseil-cpp//absl/strings",
        "@nlohmann_json//:json",
    ],
)

pmukit_test(
    name = "aie_browser_test",
    size = "medium",
    data = ["drive_browser.py"],
    tags = OUTSIDE_BAZEL,
    deps = [
        ":browser",
        ":shell",
        "//aie/results:test_results",
        "//aie/trace/decoding:test_traces",
        "//common/io:test_files",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
        "@nlohmann_json//:json",
    ],
)

pmukit_test(
    name = "ebb_commands_test",
    deps = [
        ":shell",
        "@abseil-cpp//absl/strings",
        "@nlohmann_json//:json",
    ],
)

pmukit_test(
    name = "ebb_conformance_test",
    env_inherit = ["PMUKIT_CORPUS"],
    tags = OUTSIDE_BAZEL,
    deps = [
        ":shell",
        "//common/base:test_status",
        "//common/io:test_files",
        "//ebb:group",
        "//ebb:perf_catalog",
        "//ebb:plan",
        "@abseil-cpp//absl/strings",
        "@nlohmann_json//:json",
    ],
)

ppc64le_programs(
    name = "guest_programs",
    programs = [
        "//ebb/runtime:guest_test",
        "//examples:hottest_functions",
        "//tools:pmukit-ebb",
        "//tools/ppc64le:init",
    ],
    tags = ["manual"],
)

pmukit_test(
    name = "ebb_guest_test",
    size = "large",
    data = [
        ":guest_programs",
        "//tools/ppc64le:guest.sh",
    ],
    tags = OUTSIDE_BAZEL,
    deps = [
        ":shell",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_test(
    name = "cell_commands_test",
    deps = [
        ":shell",
        "@nlohmann_json//:json",
    ],
)

pmukit_library(
    name = "corpus_table",
    deps = [
        ":shell",
        "//common/io:test_files",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_test(
    name = "cell_conformance_test",
    env_inherit = ["PMUKIT_CORPUS"],
    tags = OUTSIDE_BAZEL,
    deps = [
        ":corpus_table",
        "//cell:event_names",
        "//cell:explain",
        "//cell:group",
        "//cell:plan",
        "//cell:signal",
        "//cell:spu_interval",
        "//cell:spu_trace",
        "//cell:unit_mask",
        "//cell/oprofile:catalog",
        "//cell/oprofile:lint",
        "//common/base:test_status",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "browser",
    deps = [
        ":shell",
        "//common/io:test_files",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_test(
    name = "ibs_report_test",
    data = ["//:docs"],
    deps = [
        ":shell",
        "//common/io:test_files",
        "//ibs/testing:program",
        "@abseil-cpp//absl/strings",
        "@nlohmann_json//:json",
    ],
)

pmukit_test(
    name = "ibs_analysis_peers_test",
    size = "large",
    data = ["//:docs"],
    env_inherit = [
        "PATH",
        "PMUKIT_PERF",
    ],
    tags = OUTSIDE_BAZEL,
    deps = [
        ":browser",
        ":perf_peer",
        ":shell",
        "//common/io:test_files",
        "//ibs/testing:program",
        "@abseil-cpp//absl/strings",
        "@nlohmann_json//:json",
        "@re2",
    ],
)

pmukit_test(
    name = "ibs_parquet_test",
    size = "medium",
    data = ["//:docs"],
    deps = [
        ":shell",
        "//common/io:test_files",
        "//common/parquet:test_reader",
        "//ibs/testing:program",
        "//ibs/testing:synthetic",
        "@abseil-cpp//absl/strings",
        "@nlohmann_json//:json",
        "@re2",
    ],
)

pmukit_test(
    name = "ibs_parquet_load_test",
    size = "medium",
    data = [":peak_memory"],
    tags = ["no-asan"],
    deps = [
        ":shell",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "parquet_peer",
    deps = [
        ":shell",
        "//common/io:test_files",
        "//common/parquet:test_table",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest",
        "@nlohmann_json//:json",
    ],
)

pmukit_library(
    name = "made_up_fleet",
    data = ["//:docs"],
    deps = [
        ":doc_examples",
        ":shell",
        "//common/io:test_files",
        "//ibs:registers",
        "//ibs/testing:capture_writer",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
        "@googletest//:gtest",
    ],
)

pmukit_test(
    name = "ibs_duckdb_test",
    size = "medium",
    env_inherit = [
        "PATH",
        "PMUKIT_PERF",
    ],
    tags = OUTSIDE_BAZEL,
    deps = [
        ":made_up_fleet",
        ":parquet_peer",
        ":perf_peer",
        ":shell",
        "//common/io:test_files",
        "//ibs/testing:program",
        "//ibs/testing:synthetic",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
        "@nlohmann_json//:json",
    ],
)

pmukit_test(
    name = "ibs_duckdb_conformance_test",
    size = "medium",
    env_inherit = [
        "PATH",
        "PMUKIT_CORPUS",
    ],
    tags = OUTSIDE_BAZEL,
    deps = [
        ":parquet_peer",
        ":shell",
        "@abseil-cpp//absl/strings",
    ],
)

# Its peers take 1.6 GB, so it is in no suite, and only `.ci/run --full` runs it.
pmukit_test(
    name = "ibs_spark_test",
    size = "medium",
    data = ["parquet_engines.py"],
    env_inherit = [
        "PATH",
        "PMUKIT_PERF",
        "PMUKIT_SPARK",
    ],
    tags = OUTSIDE_BAZEL,
    deps = [
        ":made_up_fleet",
        ":parquet_peer",
        ":perf_peer",
        ":shell",
        "//common/io:test_files",
        "@abseil-cpp//absl/strings",
    ],
)

DEPENDENCY_LISTS = {
    family + name + "_dependencies": "//" + family + ":" + (target or family)
    for family in ("aie", "cell", "ebb", "ibs")
    for name, target in (
        ("", ""),
        ("_core", "core"),
    )
}

[
    genquery(
        name = name,
        expression = "kind(cc_library, deps(%s))" % target,
        opts = ["--noimplicit_deps"],
        scope = [target],
    )
    for name, target in DEPENDENCY_LISTS.items()
]

pmukit_test(
    name = "dependencies_test",
    data = DEPENDENCY_LISTS.keys(),
    deps = ["//common/io:test_files"],
)

# It finds the sources through the link to the README, so Bazel must not cache its result.
pmukit_test(
    name = "layers_test",
    data = ["//:docs"],
    tags = [
        "external",
        "no-sandbox",
    ],
    deps = [
        "//common/io:test_files",
        "@re2",
    ],
)

cc_binary(
    name = "peak_memory",
    srcs = ["peak_memory.cc"],
)

pmukit_test(
    name = "load_test",
    size = "medium",
    data = [":peak_memory"],
    tags = ["no-asan"],
    deps = [
        ":shell",
        "//common/io:test_files",
        "//ibs/testing:synthetic",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_test(
    name = "limits_test",
    tags = ["no-asan"],
    deps = [
        ":shell",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_test(
    name = "packages_test",
    data = [
        "//:deb",
        "//:dist",
    ],
    tags = OUTSIDE_BAZEL,
    deps = [":shell"],
)

pmukit_test(
    name = "ibs_load_test",
    size = "medium",
    tags = ["no-asan"],
    deps = [
        ":shell",
        "//common/io:test_files",
        "//ibs/testing:capture_writer",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_test(
    name = "ibs_stacks_test",
    deps = [
        ":shell",
        "//common/io:test_files",
        "//ibs/testing:capture_writer",
        "@abseil-cpp//absl/strings",
        "@nlohmann_json//:json",
    ],
)

pmukit_test(
    name = "ibs_names_test",
    size = "medium",
    deps = [
        ":shell",
        "//common/io:test_files",
        "//ibs/testing:capture_writer",
        "@abseil-cpp//absl/strings",
        "@nlohmann_json//:json",
    ],
)

pmukit_test(
    name = "ibs_listing_peers_test",
    size = "large",
    tags = OUTSIDE_BAZEL,
    deps = [
        ":shell",
        "//common/io:test_files",
        "//ibs/testing:capture_writer",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_test(
    name = "ibs_machines_test",
    size = "large",
    env_inherit = [
        "PATH",
        "PMUKIT_PERF",
    ],
    tags = OUTSIDE_BAZEL,
    deps = [
        ":perf_peer",
        ":shell",
        "//common/io:test_files",
        "//ibs/testing:capture_writer",
        "@abseil-cpp//absl/strings",
        "@nlohmann_json//:json",
    ],
)

pmukit_library(
    name = "every_access",
    deps = [
        ":shell",
        "//common/io:test_files",
        "//ibs/testing:capture_writer",
        "@abseil-cpp//absl/strings",
        "@googletest//:gtest",
        "@nlohmann_json//:json",
        "@re2",
    ],
)

pmukit_test(
    name = "ibs_builds_test",
    size = "medium",
    env_inherit = ["PATH"],
    tags = OUTSIDE_BAZEL,
    deps = [
        ":every_access",
        ":shell",
        "//common/io:test_files",
        "@abseil-cpp//absl/strings",
        "@nlohmann_json//:json",
    ],
)

pmukit_test(
    name = "ibs_languages_test",
    size = "medium",
    env_inherit = [
        "PATH",
        "RUSTUP_HOME",
    ],
    tags = OUTSIDE_BAZEL,
    deps = [
        ":every_access",
        ":shell",
        "//common/binary:values",
        "//common/io:test_files",
        "@abseil-cpp//absl/strings",
        "@nlohmann_json//:json",
    ],
)

pmukit_test(
    name = "ibs_deployments_test",
    size = "medium",
    env_inherit = [
        "PATH",
        "PMUKIT_PERF",
    ],
    tags = OUTSIDE_BAZEL,
    deps = [
        ":perf_peer",
        ":shell",
        "//common/io:test_files",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "staged_run",
    deps = [
        ":shell",
        "//common/io:test_files",
        "//ibs:registers",
        "//ibs/testing:capture_writer",
        "//ibs/testing:process_maps",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "staged_shop",
    deps = [
        ":shell",
        ":staged_run",
        "@abseil-cpp//absl/strings",
        "@nlohmann_json//:json",
    ],
)

pmukit_test(
    name = "ibs_data_test",
    deps = [
        ":shell",
        ":staged_run",
        ":staged_shop",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
        "@nlohmann_json//:json",
    ],
)

pmukit_test(
    name = "ibs_layout_test",
    deps = [
        ":shell",
        ":staged_run",
        ":staged_shop",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
        "@nlohmann_json//:json",
    ],
)

pmukit_test(
    name = "ibs_layout_peers_test",
    size = "medium",
    data = [
        "compare_with_pahole.py",
    ],
    tags = OUTSIDE_BAZEL,
    deps = [
        ":shell",
        ":staged_run",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_test(
    name = "ibs_record_test",
    deps = [
        ":shell",
        "//common/io:test_files",
        "//ibs/testing:capture_writer",
        "@abseil-cpp//absl/strings",
        "@nlohmann_json//:json",
    ],
)

pmukit_test(
    name = "ibs_record_peers_test",
    size = "medium",
    data = ["//examples:sources"],
    tags = OUTSIDE_BAZEL,
    deps = [
        ":shell",
        "//common/io:test_files",
        "@abseil-cpp//absl/strings",
        "@nlohmann_json//:json",
        "@re2",
    ],
)

pmukit_test(
    name = "ibs_advice_test",
    size = "medium",
    data = [
        "test_slow_program.cc",
        "//:docs",
        "//examples:sources",
        "//ibs/testing:trace_program",
    ],
    tags = OUTSIDE_BAZEL + ["exclusive"],
    deps = [
        ":doc_examples",
        ":shell",
        "//common/io:test_files",
        "@abseil-cpp//absl/strings",
        "@nlohmann_json//:json",
    ],
)

pmukit_test(
    name = "ibs_race_test",
    size = "medium",
    tags = OUTSIDE_BAZEL,
    deps = [
        ":shell",
        "//common/io:test_files",
        "@nlohmann_json//:json",
    ],
)

pmukit_test(
    name = "ibs_clock_test",
    size = "medium",
    tags = OUTSIDE_BAZEL,
    deps = [
        ":served",
        ":shell",
        "//common/io:test_files",
        "@abseil-cpp//absl/strings",
        "@nlohmann_json//:json",
    ],
)

pmukit_test(
    name = "ibs_heap_peers_test",
    size = "medium",
    data = ["test_heap_program.cc"],
    tags = OUTSIDE_BAZEL,
    deps = [
        ":shell",
        "@abseil-cpp//absl/strings",
        "@nlohmann_json//:json",
        "@re2",
    ],
)

pmukit_test(
    name = "ibs_loop_test",
    deps = [
        ":shell",
        ":staged_run",
        "//common/io:test_files",
        "@nlohmann_json//:json",
    ],
)

pmukit_test(
    name = "ibs_comparisons_test",
    deps = [
        ":shell",
        "//common/io:test_files",
        "//ibs/testing:capture_writer",
        "@nlohmann_json//:json",
    ],
)

pmukit_test(
    name = "ibs_browser_test",
    size = "medium",
    data = ["drive_browser.py"],
    tags = OUTSIDE_BAZEL,
    deps = [
        ":shell",
        ":staged_run",
        "//common/io:test_files",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "served",
    deps = ["@abseil-cpp//absl/strings"],
)

pmukit_test(
    name = "ibs_view_test",
    deps = [
        ":served",
        ":shell",
        "@nlohmann_json//:json",
    ],
)

pmukit_test(
    name = "ibs_view_browser_test",
    size = "medium",
    data = ["drive_browser.py"],
    tags = OUTSIDE_BAZEL,
    deps = [
        ":served",
        ":shell",
        ":staged_run",
        "//common/io:test_files",
        "@abseil-cpp//absl/strings",
        "@nlohmann_json//:json",
    ],
)
