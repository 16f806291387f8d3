load("//tools/build:defs.bzl", "pmukit_library", "pmukit_test")

pmukit_library(
    name = "advice",
    files = ["*"],
    visibility = [
        "//bench:__pkg__",
        "//ibs/layout:__pkg__",
        "//ibs/page:__pkg__",
        "//ibs/tally:__pkg__",
        "//tools/ibs:__pkg__",
    ],
    deps = [
        "//common/access:values",
        "//common/document",
        "//common/text",
        "//ibs/heap",
        "//ibs/profile",
        "//ibs/report",
        "//ibs/sharing",
        "//ibs/stream",
        "//ibs/symbols:symbol_source",
        "//ibs/tally",
        "@abseil-cpp//absl/container:flat_hash_map",
        "@abseil-cpp//absl/container:flat_hash_set",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
        "@re2",
    ],
)

pmukit_test(
    name = "advice_test",
    deps = [
        ":advice",
        "//common/base",
        "//common/base:test_status",
        "//ibs:registers",
        "//ibs/testing:built_program",
    ],
)
