load("@rules_cc//cc:defs.bzl", "cc_library")

# The system's copy, under the label of the Bazel Central Registry's module.
cc_library(
    name = "lzma",
    linkopts = ["-llzma"],
    visibility = ["//visibility:public"],
)
