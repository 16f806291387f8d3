load("//tools/build:defs.bzl", "PUBLIC", "pmukit_library", "pmukit_test")

# It lists a private target's header again, since programs may include it.
pmukit_library(
    name = "layout",
    hdrs = [
        "layout.h",
        "type_layout.h",
    ],
    visibility = PUBLIC,
    deps = [
        ":type_layout",
        ":type_lookup",
        ":type_profiles",
        "//common/base:status_macros",
        "//ibs/analysis",
        "//ibs/analysis:type_uses",
        "@abseil-cpp//absl/status:statusor",
    ],
)

pmukit_library(
    name = "report",
    visibility = PUBLIC,
    deps = [
        ":layout",
        ":sections",
        ":tables",
        "//common/base:status_macros",
        "//common/table:html",
        "//common/table:render",
        "//common/table:report",
        "//common/table:report_format",
        "//ibs/analysis:data_tables",
        "//ibs/analysis:page_text",
        "//ibs/analysis:report",
        "@abseil-cpp//absl/status:statusor",
    ],
)

pmukit_library(name = "type_layout")

pmukit_library(
    name = "type_lookup",
    deps = [
        "//common/text:names",
        "//common/text:quote",
        "//ibs/data:data_site",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "enclosures",
    deps = [
        "//ibs/data:data_site",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "common_start",
    deps = [
        ":type_lookup",
        "//ibs/data:data_site",
        "@abseil-cpp//absl/functional:function_ref",
    ],
)

pmukit_library(
    name = "flat_struct",
    deps = [
        ":common_start",
        ":enclosures",
        ":struct_model",
        ":type_layout",
        ":type_lookup",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "type_profiles",
    deps = [
        ":advisor",
        ":common_start",
        ":enclosures",
        ":flat_struct",
        ":struct_model",
        ":type_layout",
        "//ibs/analysis:type_uses",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:flat_hash_set",
    ],
)

pmukit_library(name = "struct_model")

pmukit_library(
    name = "packing",
    deps = [":struct_model"],
)

pmukit_library(
    name = "placement",
    deps = [
        ":packing",
        ":struct_model",
    ],
)

pmukit_library(
    name = "heat",
    deps = [
        ":packing",
        ":struct_model",
        ":type_layout",
    ],
)

pmukit_library(
    name = "orders",
    deps = [
        ":heat",
        ":packing",
        ":struct_model",
    ],
)

pmukit_library(
    name = "contention",
    deps = [":struct_model"],
)

pmukit_library(
    name = "wording",
    deps = [
        ":contention",
        ":packing",
        ":placement",
        ":struct_model",
        ":type_layout",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

pmukit_library(
    name = "advisor",
    deps = [
        ":contention",
        ":heat",
        ":orders",
        ":packing",
        ":placement",
        ":struct_model",
        ":type_layout",
        ":wording",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_test(
    name = "advisor_test",
    deps = [":advisor"],
)

pmukit_library(
    name = "tables",
    deps = [
        ":struct_model",
        ":type_layout",
        "//common/table:report",
        "//common/table:row_builder",
    ],
)

pmukit_library(
    name = "sections",
    visibility = [
        "//ibs/analysis:__pkg__",
        "//ibs/page:__pkg__",
    ],
    deps = [
        ":struct_model",
        ":tables",
        ":type_layout",
        ":wording",
        "//common/table:html",
        "//common/table:render",
        "//common/table:report",
        "//common/table:row_builder",
        "//common/text:quote",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
    ],
)
