load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//tools/build:defs.bzl", "pmukit_test")

package(default_visibility = ["//tests:__pkg__"])

# Written by `//ibs/testing:make_capture 400`. Nothing in it was measured.
filegroup(
    name = "captures",
    srcs = ["synthetic-zen4.data"],
)

filegroup(
    name = "sources",
    srcs = glob(["*.cc"]),
)

cc_binary(
    name = "dram_loads",
    srcs = ["dram_loads.cc"],
    deps = ["//ibs:capture"],
)

pmukit_test(
    name = "snippets_test",
    data = [":captures"],
    deps = [
        "//common/registers",
        "//ibs",
        "//ibs/perfdata:reader",
        "//ibs/perfdata:record",
        "//ibs/testing:capture_writer",
    ],
)
