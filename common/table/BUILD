load("//tools/build:defs.bzl", "PROJECT", "PUBLIC", "pmukit_library", "pmukit_test")

package(default_visibility = PROJECT)

pmukit_library(name = "report")

pmukit_library(
    name = "report_format",
    visibility = PUBLIC,
)

pmukit_library(
    name = "render",
    srcs = [
        "render_csv.cc",
        "render_json.cc",
        "render_text.cc",
    ],
    deps = [
        ":report",
        ":text_grid",
        "//common/text:quote",
        "@abseil-cpp//absl/functional:overload",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
        "@nlohmann_json//:json",
    ],
)

pmukit_test(
    name = "render_test",
    deps = [
        ":render",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "text_grid",
    deps = [
        ":report",
        "//common/text:quote",
        "@abseil-cpp//absl/functional:overload",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
    ],
)

pmukit_library(
    name = "html",
    deps = [
        ":report",
        ":text_grid",
        "@abseil-cpp//absl/strings",
    ],
)
