load("//tools/build:defs.bzl", "pmukit_library", "pmukit_test")

pmukit_library(
    name = "race",
    files = ["*"],
    visibility = ["//tools/ibs:__pkg__"],
    deps = [
        "//common/document",
        "//ibs/diff",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

pmukit_test(
    name = "race_test",
    deps = [":race"],
)
