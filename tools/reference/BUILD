load("@rules_cc//cc:defs.bzl", "cc_binary")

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

cc_binary(
    name = "commands",
    srcs = [
        "commands.cc",
        "completion.cc",
        "completion.h",
        "manual_page.cc",
        "manual_page.h",
    ],
    visibility = ["//:__pkg__"],
    deps = [
        "//tools/aie:commands",
        "//tools/cell:commands",
        "//tools/cli",
        "//tools/ebb:commands",
        "//tools/ibs:commands",
        "@abseil-cpp//absl/strings",
    ],
)
