load("//tools/build:defs.bzl", "PUBLIC", "pmukit_fuzzer", "pmukit_library", "pmukit_test")

pmukit_library(
    name = "measures",
    visibility = PUBLIC,
)

pmukit_library(
    name = "facts",
    hdrs = [
        "data_src.h",
        "facts.h",
    ],
    visibility = ["//ibs:__subpackages__"],
    deps = [
        ":measures",
        "//common/registers",
        "//ibs:recognizer",
        "//ibs:registers",
        "//ibs:sample",
        "//ibs/perfdata:record",
    ],
)

pmukit_library(
    name = "histogram",
    visibility = PUBLIC,
)

pmukit_test(
    name = "histogram_test",
    deps = [":histogram"],
)

pmukit_library(
    name = "selection",
    visibility = PUBLIC,
    deps = ["//ibs/symbols:symbol_source"],
)

pmukit_library(
    name = "batch_reader",
    visibility = ["//ibs:__subpackages__"],
    deps = [
        ":deferred_chains",
        ":group_counts",
        ":tracked_batch",
        ":user_registers",
        "//common/text:plain_text",
        "//ibs:capture",
        "//ibs/symbols:task_tracker",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "sample_filter",
    deps = [
        ":selection",
        "//ibs/perfdata:record",
        "//ibs/symbols:place",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "sampled_access",
    deps = [
        ":facts",
        "//ibs/data:data_finder",
    ],
)

pmukit_library(
    name = "placer",
    visibility = ["//ibs:__subpackages__"],
    deps = [
        ":chain_reader",
        ":data_gaps",
        ":facts",
        ":placed_sample",
        ":sample_counts",
        ":sample_filter",
        ":sampled_access",
        ":stack_builder",
        "//common/base:status_macros",
        "//ibs/data:data_finder",
        "//ibs/symbols:namer",
        "//ibs/symbols:place_index",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
    ],
)

pmukit_library(
    name = "sample_stream",
    visibility = ["//ibs:__subpackages__"],
    deps = [
        ":batch_reader",
        ":placer",
        ":sample_filter",
        ":selection",
        "//common/base:pipeline",
        "//common/base:status_macros",
        "//ibs:capture",
        "//ibs/data:data_namer",
        "//ibs/symbols:name_pool",
        "//ibs/symbols:namer",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status",
    ],
)

pmukit_library(
    name = "thread_index",
    deps = [
        ":placer",
        "@abseil-cpp//absl/container:flat_hash_map",
    ],
)

pmukit_library(
    name = "tally",
    visibility = ["//ibs/export:__pkg__"],
    deps = [
        ":facts",
        ":histogram",
        ":measures",
    ],
)

pmukit_library(name = "timeline")

pmukit_library(
    name = "view_result",
    deps = [
        ":event_kind",
        ":coverage",
        ":data_names",
        ":moments",
        ":query",
        ":selection",
        ":tally",
        "//ibs:capture",
        "//ibs/symbols:place",
        "//ibs/symbols:site",
    ],
)

pmukit_library(
    name = "view_tally",
    deps = [
        ":facts",
        ":placer",
        ":tally",
        ":thread_index",
        ":view_result",
        "@abseil-cpp//absl/container:flat_hash_map",
    ],
)

pmukit_library(
    name = "view_merger",
    deps = [
        ":view_result",
        ":view_tally",
        "//common/base:intern_pool",
        "//common/base:pipeline",
        "//common/base:status_macros",
        "//ibs/data:data_namer",
        "//ibs/symbols:namer",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/status",
    ],
)

pmukit_library(
    name = "sharing",
    deps = [
        ":data_names",
        ":measures",
        "//ibs/symbols:site",
    ],
)

pmukit_library(
    name = "sharing_finder",
    deps = [
        ":facts",
        ":placer",
        ":sharing",
        ":thread_index",
        "//common/io:scratch_log",
        "@abseil-cpp//absl/container:flat_hash_map",
    ],
)

pmukit_library(
    name = "bias",
    deps = [
        ":batch_reader",
        ":origin",
        ":query",
        "//ibs:capture",
        "//ibs:family",
        "//ibs:perf_event",
        "//ibs:registers",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "event_kind",
    deps = [
        "//common/text:plain_text",
        "//ibs:capture",
        "//ibs:family",
        "//ibs:perf_event",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "tracked_batch",
    visibility = ["//ibs:__subpackages__"],
    deps = [
        ":event_kind",
        "//ibs:capture",
        "//ibs/symbols:task_tracker",
    ],
)

pmukit_library(
    name = "placed_sample",
    visibility = ["//ibs:__subpackages__"],
    deps = [
        ":tracked_batch",
        "//ibs/symbols:place_table",
    ],
)

pmukit_library(
    name = "group_counts",
    deps = [
        ":tracked_batch",
        "//common/base:endian",
        "@abseil-cpp//absl/container:flat_hash_map",
    ],
)

pmukit_library(
    name = "deferred_chains",
    deps = [
        ":tracked_batch",
        "//common/base:endian",
        "//ibs/perfdata:task_records",
    ],
)

pmukit_library(
    name = "chain_reader",
    deps = [
        ":deferred_chains",
        ":placed_sample",
        ":user_registers",
        "//common/base:endian",
        "//common/binary:unwind_rule",
        "//ibs/symbols:namer",
        "//ibs/symbols:place_index",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:node_hash_map",
    ],
)

pmukit_library(
    name = "stack_builder",
    deps = [
        ":chain_reader",
        "//common/base:diagnostics",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

pmukit_library(
    name = "caveats",
    deps = [
        ":facts",
        ":query",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "query",
    deps = [
        ":measure",
        ":measures",
    ],
)

# It lists the headers of some private targets again, since programs may include them.
pmukit_library(
    name = "analysis",
    hdrs = [
        "analysis.h",
        "bias.h",
        "data_names.h",
        "query.h",
        "sharing.h",
        "tally.h",
        "timeline.h",
        "view_result.h",
    ],
    visibility = PUBLIC,
    deps = [
        ":batch_reader",
        ":bias",
        ":call_tree",
        ":caveats",
        ":coverage",
        ":data_gaps",
        ":data_names",
        ":facts",
        ":histogram",
        ":measure",
        ":measures",
        ":moments",
        ":origin",
        ":query",
        ":sample_stream",
        ":selection",
        ":sharing",
        ":sharing_finder",
        ":tally",
        ":timeline",
        ":type_uses",
        ":view_merger",
        ":view_result",
        "//common/base:pipeline",
        "//common/base:status_macros",
        "//ibs:capture",
        "//ibs:sample",
        "//ibs/symbols:site",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "view_tables",
    visibility = ["//ibs/page:__pkg__"],
    deps = [
        ":view_result",
        "//common/table:report",
        "//common/table:row_builder",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "sharing_tables",
    deps = [
        ":data_tables",
        ":group_tables",
        ":sharing",
        "//common/table:report",
        "//common/text:numbers",
    ],
)

pmukit_library(
    name = "report",
    srcs = [
        "report.cc",
        "report_tables.cc",
    ],
    hdrs = [
        "report.h",
        "report_tables.h",
    ],
    visibility = PUBLIC,
    deps = [
        ":analysis",
        ":data_tables",
        ":group_tables",
        ":sharing_tables",
        ":view_tables",
        "//common/base:status_macros",
        "//common/table:render",
        "//common/table:report",
        "//common/table:report_format",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

pmukit_library(
    name = "page",
    visibility = PUBLIC,
    deps = [
        ":analysis",
        ":page_text",
        ":report",
        ":view_tables",
        "//common/table:html",
        "//common/text:short_name",
        "//ibs/annotate:source_files",
        "//ibs/layout",
        "//ibs/layout:sections",
        "//ibs/page:charts",
        "//ibs/page:code_sections",
        "//ibs/page:flame_graph",
        "//ibs/page:view_section",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

pmukit_library(
    name = "export_header",
    srcs = [],
    hdrs = ["export.h"],
    visibility = ["//ibs/export:__pkg__"],
    deps = [
        ":selection",
        "//ibs:capture",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
    ],
)

# The exports are written in //ibs/export.
pmukit_library(
    name = "export",
    hdrs = [
        "columns.h",
        "export.h",
        "stacks.h",
    ],
    visibility = PUBLIC,
    deps = [
        ":measures",
        ":selection",
        "//common/registers",
        "//ibs:capture",
        "//ibs:sample",
        "//ibs/export",  # keep
        "//ibs/symbols:site",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
    ],
)

pmukit_test(
    name = "analysis_test",
    deps = [
        ":analysis",
        ":export",
        ":facts",
        "//common/base:test_status",
        "//ibs/testing:program",
    ],
)

pmukit_test(
    name = "threads_test",
    deps = [
        ":analysis",
        ":export",
        "//common/base:test_status",
        "//common/io:test_files",
        "//ibs:dump",
        "//ibs/testing:program",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_fuzzer(
    name = "analysis_fuzzer",
    deps = [
        ":export",
        ":page",
    ],
)

pmukit_test(
    name = "sample_stream_test",
    size = "medium",
    deps = [
        ":analysis",
        ":batch_reader",
        ":export",
        ":report",
        "//common/base:test_status",
        "//ibs/testing:capture_writer",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "group_tables",
    visibility = [
        "//ibs/diff:__pkg__",
        "//ibs/page:__pkg__",
    ],
    deps = [
        ":data_tables",
        ":view_result",
        ":view_tables",
        "//common/table:report",
        "//common/table:row_builder",
        "//common/text:numbers",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

pmukit_library(
    name = "data_names",
    deps = ["//ibs/data:data_site"],
)

pmukit_library(
    name = "coverage",
    deps = [
        ":tally",
        "//ibs/data:data_site",
    ],
)

pmukit_library(
    name = "data_gaps",
    deps = [
        "//ibs/data:data_site",
        "//ibs/symbols:namer",
        "//ibs/symbols:place",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "data_tables",
    visibility = ["//ibs/layout:__pkg__"],
    deps = [
        ":data_names",
        ":view_result",
        ":view_tables",
        "//common/table:report",
        "//common/table:row_builder",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "type_uses",
    visibility = ["//ibs/layout:__pkg__"],
    deps = [
        ":facts",
        ":placer",
        ":tally",
        "//ibs/data:data_namer",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:flat_hash_set",
    ],
)

pmukit_library(
    name = "measure",
    visibility = PUBLIC,
    deps = [
        ":measures",
        "//common/text:names",
        "//common/text:quote",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "moments",
    deps = [
        ":facts",
        ":measure",
        ":tally",
    ],
)

pmukit_library(
    name = "origin",
    deps = [
        ":event_kind",
        ":timeline",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "call_tree",
    visibility = ["//ibs/page:__pkg__"],
    deps = [
        ":tally",
        "@abseil-cpp//absl/container:flat_hash_map",
    ],
)

pmukit_library(
    name = "page_text",
    visibility = PUBLIC,
    deps = [
        "//common/table:html",
        "//common/text:quote",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "sample_counts",
    deps = [":placed_sample"],
)

pmukit_library(
    name = "user_registers",
    deps = [
        "//common/base:endian",
        "//common/binary:unwind_rule",
        "//ibs:capture",
        "@abseil-cpp//absl/strings",
    ],
)
