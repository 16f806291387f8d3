load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//tools/build:defs.bzl", "pmukit_library")

cc_binary(
    name = "registers",
    srcs = ["registers.cc"],
    visibility = ["//tests:__pkg__"],
    deps = [
        "//aie:family",
        "//cell:family",
        "//common/registers:codec",
        "//common/registers:lookup",
        "//ebb:family",
        "//ibs:family",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "writers",
    files = [
        "completion",
        "manual_page",
    ],
    deps = [
        "//tools/cli",
        "@abseil-cpp//absl/strings",
    ],
)

cc_binary(
    name = "commands",
    srcs = ["commands.cc"],
    visibility = ["//:__pkg__"],
    deps = [
        ":writers",
        "//tools/aie:commands",
        "//tools/cell:commands",
        "//tools/cli",
        "//tools/ebb:commands",
        "//tools/ibs:commands",
    ],
)
