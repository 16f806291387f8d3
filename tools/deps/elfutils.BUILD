load("@rules_cc//cc:defs.bzl", "cc_library")

# The system's copy, under the labels of the Bazel Central Registry's module.
package(default_visibility = ["//visibility:public"])

cc_library(
    name = "elf",
    linkopts = ["-lelf"],
)

cc_library(
    name = "dw",
    linkopts = ["-ldw"],
    deps = [":elf"],
)
