load("//tools/build:defs.bzl", "pmukit_fuzzer", "pmukit_library", "pmukit_test")

# The preloaded library uses it, so it must have no dependency.
pmukit_library(
    name = "format",
    files = [
        "format",
        "log_path",
    ],
    visibility = [
        "//ibs:__subpackages__",
        "//tools/ibs:__pkg__",
    ],
)

pmukit_library(
    name = "heap",
    but = [
        "format",
        "log_path",
    ],
    files = ["*"],
    visibility = [
        "//ibs/stream:__pkg__",
        "//tools/ibs:__pkg__",
    ],
    deps = [":format"],
)

pmukit_library(
    name = "test_log",
    testonly = True,
)

pmukit_test(
    name = "live_objects_test",
    deps = [":heap"],
)

pmukit_test(
    name = "log_reader_test",
    deps = [":heap"],
)

pmukit_test(
    name = "sampled_objects_test",
    deps = [":heap"],
)

pmukit_fuzzer(
    name = "log_reader_fuzzer",
    deps = [":heap"],
)
