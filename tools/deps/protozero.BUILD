load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "protozero",
    hdrs = glob(["include/**/*.hpp"]),
    includes = ["include"],
    visibility = ["//visibility:public"],
)
