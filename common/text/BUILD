load("//tools/build:defs.bzl", "PROJECT", "PUBLIC", "pmukit_library", "pmukit_test")

pmukit_library(
    name = "text",
    but = [
        "finding",
        "json_walk",
    ],
    files = ["*"],
    visibility = PROJECT,
    deps = [
        "//common/base",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

pmukit_library(
    name = "finding",
    visibility = PUBLIC,
)

pmukit_library(
    name = "json_walk",
    visibility = [
        "//aie:__pkg__",
        "//aie/ct:__pkg__",
        "//aie/results:__pkg__",
        "//aie/trace/designs:__pkg__",
        "//ebb:__pkg__",
    ],
    deps = [
        ":text",
        "@abseil-cpp//absl/strings",
        "@rapidjson",
    ],
)

pmukit_test(
    name = "names_test",
    deps = [
        ":text",
        "//common/base:test_status",
    ],
)

pmukit_test(
    name = "numbers_test",
    deps = [
        ":text",
        "//common/base:test_status",
    ],
)

pmukit_test(
    name = "text_writer_test",
    deps = [
        ":text",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

pmukit_test(
    name = "short_name_test",
    deps = [":text"],
)

pmukit_test(
    name = "plain_text_test",
    deps = [
        ":text",
        "@nlohmann_json//:json",
    ],
)
