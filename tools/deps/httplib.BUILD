load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "httplib",
    hdrs = ["httplib.h"],
    includes = ["."],
    linkopts = ["-pthread"],
    visibility = ["//visibility:public"],
)
