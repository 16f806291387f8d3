load("//tools/build:defs.bzl", "PROJECT", "pmukit_library", "pmukit_test")

pmukit_library(
    name = "document",
    files = ["*"],
    visibility = PROJECT,
    deps = [
        "//common/io:buffered_writer",
        "//common/text",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/functional:overload",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
        "@rapidjson",
    ],
)

pmukit_test(
    name = "axes_test",
    deps = [":document"],
)

pmukit_test(
    name = "writer_test",
    deps = [
        ":document",
        "@abseil-cpp//absl/strings",
        "@nlohmann_json//:json",
    ],
)
