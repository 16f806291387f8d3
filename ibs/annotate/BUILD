load("//tools/build:defs.bzl", "PUBLIC", "pmukit_library")

pmukit_library(
    name = "source_files",
    visibility = PUBLIC,
    deps = [
        "//common/base:diagnostics",
        "//common/base:status_macros",
        "//common/io:text_file",
        "//common/io:user_access",
        "//common/text:plain_text",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "function_samples",
    visibility = ["//ibs/page:__pkg__"],
    deps = [
        "//ibs/analysis",
        "//ibs/symbols:place",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/status:statusor",
    ],
)

pmukit_library(
    name = "annotate",
    srcs = [
        "annotate.cc",
        "lister.cc",
    ],
    hdrs = [
        "annotate.h",
        "lister.h",
    ],
    visibility = PUBLIC,
    deps = [
        ":function_samples",
        ":source_files",
        "//common/base:status_macros",
        "//common/text:plain_text",
        "//ibs/analysis",
        "//ibs/data:binary_data",
        "//ibs/symbols:namer",
        "@abseil-cpp//absl/status:statusor",
    ],
)

pmukit_library(
    name = "tables",
    visibility = [
        "//ibs/page:__pkg__",
        "//tools/ibs:__pkg__",
    ],
    deps = [
        ":annotate",
        "//common/table:render",
        "//common/table:report",
        "//common/table:report_format",
        "//common/table:row_builder",
        "//common/text:numbers",
        "//common/text:short_name",
        "//ibs/analysis:report",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
    ],
)
