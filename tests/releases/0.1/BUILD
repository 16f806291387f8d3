load("//tests/releases:defs.bzl", "release_test")

# Release 0.1 is commit a9a548e. It wrote the CT scripts in inputs/, and their results are synthetic.
release_test(
    name = "release_test",
    commands = ["//tools:pmukit"],
)
