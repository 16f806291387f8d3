load("@rules_cc//cc:defs.bzl", "cc_library")

# Zydis needs none of its sources.
cc_library(
    name = "headers",
    hdrs = glob(["include/**/*.h"]),
    defines = ["ZYCORE_STATIC_BUILD"],
    includes = ["include"],
    visibility = ["//visibility:public"],
)
