load("//tools/build:defs.bzl", "PROJECT", "pmukit_library", "pmukit_test")
load("//tools/build:embed.bzl", "pmukit_embed")

pmukit_library(
    name = "web",
    files = ["*"],
    visibility = PROJECT,
    deps = [
        ":embedded",
        "//common/document",
        "//common/text",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

pmukit_embed(
    name = "embedded",
    srcs = [
        "hatching.html",
        "page.css",
        "reveal.js",
        "sort.js",
    ],
)

pmukit_test(
    name = "page_test",
    deps = [
        ":web",
        "//common/document",
    ],
)
