load("//tools/build:defs.bzl", "pmukit_library")
load("//tools/build:embed.bzl", "pmukit_embed")

package(default_visibility = ["//ibs/analysis:__pkg__"])

pmukit_library(
    name = "charts",
    deps = [
        "//common/table:axes",
        "//common/table:html",
        "//common/text:quote",
        "//ibs/analysis",
        "//ibs/analysis:view_tables",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

pmukit_library(
    name = "anchors",
    deps = [
        "//ibs/layout:sections",
        "//ibs/symbols:site",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "flame_graph",
    hdrs = [
        "flame_graph.h",
        "flame_script.h",
    ],
    deps = [
        ":anchors",
        "//common/table:render",
        "//ibs/analysis:call_tree",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

pmukit_library(
    name = "code_sections",
    deps = [
        ":anchors",
        "//common/table:html",
        "//common/table:row_builder",
        "//ibs/annotate",
        "//ibs/annotate:function_samples",
        "//ibs/annotate:source_files",
        "//ibs/annotate:tables",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "view_section",
    deps = [
        ":anchors",
        ":charts",
        ":code_sections",
        "//common/table:html",
        "//ibs/analysis",
        "//ibs/analysis:report",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_embed(
    name = "embedded",
    srcs = [
        "flame_graph.css",
        "flame_graph.html",
        "flame_graph.js",
    ],
)
