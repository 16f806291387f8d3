load("//tools/build:defs.bzl", "PUBLIC", "pmukit_fuzzer", "pmukit_library")

# These are the targets that the user docs show. Each gives a header of a layer below.
pmukit_library(
    name = "analysis",
    visibility = PUBLIC,
    deps = [
        ":histogram",
        ":measure",
        ":measures",
        ":selection",
        "//ibs/symbols:site",
        "//ibs/tally",
    ],
)

pmukit_library(
    name = "export",
    visibility = PUBLIC,
    deps = [
        ":analysis",
        "//ibs/export",
    ],
)

pmukit_library(
    name = "histogram",
    visibility = PUBLIC,
    deps = ["//ibs/profile"],
)

pmukit_library(
    name = "measure",
    visibility = PUBLIC,
    deps = ["//ibs/profile"],
)

pmukit_library(
    name = "measures",
    visibility = PUBLIC,
    deps = ["//ibs/profile"],
)

pmukit_library(
    name = "page",
    visibility = PUBLIC,
    deps = [
        ":analysis",
        "//ibs/page",
    ],
)

pmukit_library(
    name = "report",
    visibility = PUBLIC,
    deps = [
        ":analysis",
        "//ibs/report",
    ],
)

pmukit_library(
    name = "selection",
    visibility = PUBLIC,
    deps = ["//ibs/stream"],
)

pmukit_fuzzer(
    name = "analysis_fuzzer",
    deps = [
        "//ibs/export",
        "//ibs/page",
    ],
)
