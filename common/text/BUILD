load("//tools/build:defs.bzl", "PROJECT", "PUBLIC", "pmukit_library", "pmukit_test")

package(default_visibility = PROJECT)

pmukit_library(
    name = "names",
    deps = [
        ":quote",
        "@abseil-cpp//absl/status",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_test(
    name = "names_test",
    deps = [
        ":names",
        "//common/base:test_status",
    ],
)

pmukit_library(
    name = "numbers",
    deps = [
        ":quote",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

pmukit_test(
    name = "numbers_test",
    deps = [
        ":numbers",
        "//common/base:test_status",
    ],
)

pmukit_library(
    name = "quote",
    deps = [
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "text_writer",
    deps = ["//common/base:endian"],
)

pmukit_test(
    name = "text_writer_test",
    deps = [
        ":text_writer",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

pmukit_library(
    name = "json_walk",
    deps = [
        ":spaces",
        "@abseil-cpp//absl/strings",
        "@rapidjson",
    ],
)

pmukit_library(
    name = "ini",
    deps = [
        ":quote",
        "//common/io:text_file",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "spaces",
    deps = [
        "//common/base:endian",
    ],
)

pmukit_library(
    name = "finding",
    visibility = PUBLIC,
)

pmukit_library(name = "utf8")

pmukit_test(
    name = "utf8_test",
    deps = [
        ":utf8",
        "@nlohmann_json//:json",
    ],
)

pmukit_library(
    name = "plain_text",
    deps = [
        ":quote",
        ":utf8",
    ],
)

pmukit_library(
    name = "short_name",
)

pmukit_test(
    name = "short_name_test",
    deps = [":short_name"],
)
