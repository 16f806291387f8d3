load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//tools/build:defs.bzl", "PUBLIC")

# What `ibs record --heap` preloads. The commands look for it beside themselves.
cc_binary(
    name = "libpmukit-heap.so",
    linkopts = [
        "-fno-sanitize=all",
        "-Wl,--as-needed",
    ],
    linkshared = True,
    visibility = PUBLIC,
    deps = ["//ibs/preload:hooks"],
)

HEAP_LIBRARY = select({
    "@platforms//cpu:x86_64": [":libpmukit-heap.so"],
    "//conditions:default": [],
})

cc_binary(
    name = "pmukit",
    srcs = ["pmukit_main.cc"],
    data = HEAP_LIBRARY,
    visibility = PUBLIC,
    deps = [
        "//tools/aie:commands",
        "//tools/cell:commands",
        "//tools/cli",
        "//tools/ebb:commands",
        "//tools/ibs:commands",
    ],
)

cc_binary(
    name = "pmukit-ibs",
    srcs = ["pmukit_ibs_main.cc"],
    data = HEAP_LIBRARY,
    visibility = PUBLIC,
    deps = [
        "//tools/cli",
        "//tools/ibs:commands",
    ],
)

cc_binary(
    name = "pmukit-aie",
    srcs = ["pmukit_aie_main.cc"],
    visibility = PUBLIC,
    deps = [
        "//tools/aie:commands",
        "//tools/cli",
    ],
)

cc_binary(
    name = "pmukit-ebb",
    srcs = ["pmukit_ebb_main.cc"],
    visibility = PUBLIC,
    deps = [
        "//tools/cli",
        "//tools/ebb:commands",
    ],
)

cc_binary(
    name = "pmukit-cell",
    srcs = ["pmukit_cell_main.cc"],
    visibility = PUBLIC,
    deps = [
        "//tools/cell:commands",
        "//tools/cli",
    ],
)
