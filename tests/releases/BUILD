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
