load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "registers",
    hdrs = ["register.h"],
    visibility = ["//visibility:public"],
)
