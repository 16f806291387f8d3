load("//tools/build:defs.bzl", "pmukit_library")

pmukit_library(
    name = "commands",
    files = [
        "catalog_argument",
        "catalog_commands",
        "commands",
        "explain_command",
        "plan_command",
        "spu_commands",
    ],
    visibility = [
        "//tools:__pkg__",
        "//tools/reference:__pkg__",
    ],
    deps = [
        "//cell:describe",
        "//cell:event_names",
        "//cell:explain",
        "//cell:family",
        "//cell:group",
        "//cell:plan",
        "//cell:registers",
        "//cell:signal",
        "//cell:spu_interval",
        "//cell:spu_trace",
        "//cell:trace_file",
        "//cell:unit_mask",
        "//cell/oprofile:catalog",
        "//cell/oprofile:lint",
        "//common/base:status_macros",
        "//common/document",
        "//common/text",
        "//tools/cli",
        "@abseil-cpp//absl/status:statusor",
        "@abseil-cpp//absl/strings",
    ],
)
