load("//tools/build:defs.bzl", "pmukit_library")

pmukit_library(
    name = "view",
    files = ["*"],
    visibility = ["//tools/ibs:__pkg__"],
    deps = [
        "//common/http",
        "//common/web",
        "//ibs/page",
        "//ibs/tally",
    ],
)
