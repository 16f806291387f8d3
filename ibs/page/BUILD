load("//tools/build:defs.bzl", "pmukit_library", "pmukit_test")
load("//tools/build:embed.bzl", "pmukit_embed")

pmukit_library(
    name = "page",
    files = ["*"],
    visibility = [
        "//ibs/analysis:__pkg__",
        "//ibs/view:__pkg__",
        "//tools/ibs:__pkg__",
    ],
    deps = [
        ":embedded",
        "//common/base",
        "//common/document",
        "//common/text",
        "//common/web",
        "//ibs/advice",
        "//ibs/annotate",
        "//ibs/layout",
        "//ibs/layout:report",
        "//ibs/profile",
        "//ibs/report",
        "//ibs/stream",
        "//ibs/symbols:namer",
        "//ibs/symbols:symbol_source",
        "//ibs/tally",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

pmukit_embed(
    name = "embedded",
    srcs = [
        "chooser.css",
        "chooser.html",
        "chooser.js",
        "flame_graph.css",
        "flame_graph.html",
        "flame_graph.js",
        "time_bars.css",
        "time_bars.html",
        "time_bars.js",
    ],
)

pmukit_test(
    name = "call_tree_test",
    deps = [
        ":page",
        "//common/base:test_status",
        "//ibs/tally",
        "//ibs/testing:built_program",
    ],
)

pmukit_test(
    name = "page_test",
    deps = [
        ":page",
        "//common/base:test_status",
        "//ibs/report",
        "//ibs/symbols:file_symbols",
        "//ibs/testing:built_program",
        "@re2",
    ],
)

pmukit_test(
    name = "choice_test",
    deps = [
        ":page",
        "//common/base:test_status",
        "@re2",
    ],
)
