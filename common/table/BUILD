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
        "render.cc",
        "render_csv.cc",
        "render_json.cc",
        "render_text.cc",
    ],
    deps = [
        ":pieces",
        ":report",
        ":report_format",
        ":text_grid",
        "//common/text:quote",
        "//common/text:utf8",
        "@abseil-cpp//absl/functional:function_ref",
        "@abseil-cpp//absl/functional:overload",
        "@abseil-cpp//absl/strings",
        "@abseil-cpp//absl/strings:str_format",
        "@rapidjson",
    ],
)

pmukit_library(
    name = "pieces",
    visibility = ["//visibility:private"],
    deps = [
        ":report",
        "@abseil-cpp//absl/functional:function_ref",
    ],
)

pmukit_test(
    name = "render_test",
    deps = [
        ":render",
        "@abseil-cpp//absl/strings",
        "@nlohmann_json//:json",
    ],
)

pmukit_library(
    name = "text_grid",
    deps = [
        ":report",
        "//common/text:quote",
        "//common/text:short_name",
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
        "//common/text:quote",
        "@abseil-cpp//absl/strings",
    ],
)

pmukit_library(
    name = "axes",
    deps = ["@abseil-cpp//absl/strings:str_format"],
)

pmukit_test(
    name = "axes_test",
    deps = [":axes"],
)

pmukit_library(
    name = "row_builder",
    deps = [":report"],
)
