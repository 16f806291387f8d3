load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "cli11",
    hdrs = glob(["include/**/*.hpp"]),
    includes = ["include"],
    visibility = ["//visibility:public"],
)
