load("//tools/build:defs.bzl", "pmukit_library")

pmukit_library(
    name = "view",
    files = ["*"],
    visibility = ["//tools/ibs:__pkg__"],
    deps = [
        "//common/base:status_macros",
        "//common/http",
        "//common/web",
        "//ibs:capture",
        "//ibs/layout",
        "//ibs/page",
        "//ibs/stream",
        "//ibs/tally",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)
