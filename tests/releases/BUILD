load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//tools/build:defs.bzl", "pmukit_library")

package(default_visibility = [":__subpackages__"])

exports_files([
    "answers.py",
    "check.py",
])

pmukit_library(
    name = "say",
    testonly = True,
)

cc_binary(
    name = "parquet_schema",
    testonly = True,
    srcs = ["parquet_schema.cc"],
    copts = ["-O0"],
    deps = [
        "//common/parquet:test_reader",
        "@nlohmann_json//:json",
    ],
)
