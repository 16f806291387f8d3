load("//tools/build:defs.bzl", "pmukit_library", "pmukit_test")

pmukit_library(
    name = "http",
    files = [
        "local_server",
        "socket_owner",
    ],
    visibility = [
        "//ibs/view:__pkg__",
        "//tools/ibs:__pkg__",
    ],
    deps = [
        "//common/base:status_macros",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
        "@pmukit_httplib//:httplib",
        "@re2",
    ],
)

pmukit_test(
    name = "local_server_test",
    deps = [
        ":http",
        "//common/base:test_status",
        "//common/io:descriptor",
        "@abseil-cpp//absl/strings",
        "@re2",
    ],
)
