load("//tools/build:defs.bzl", "PUBLIC", "pmukit_library")

# These are the targets that the user docs show. Each gives a header of a folder below.
pmukit_library(
    name = "arrays",
    visibility = PUBLIC,
    deps = ["//aie/trace/decoding:arrays"],
)

pmukit_library(
    name = "buffer",
    visibility = PUBLIC,
    deps = ["//aie/trace/decoding:buffer"],
)

pmukit_library(
    name = "design",
    visibility = PUBLIC,
    deps = [
        ":registers",
        "//aie/trace/decoding:design",
    ],
)

pmukit_library(
    name = "design_reader",
    visibility = PUBLIC,
    deps = [
        ":arrays",
        ":design",
        "//aie/trace/designs:design_reader",
    ],
)

pmukit_library(
    name = "encoder",
    visibility = PUBLIC,
    deps = [
        ":frames",
        "//aie/trace/decoding:encoder",
    ],
)

pmukit_library(
    name = "export",
    visibility = PUBLIC,
    deps = [
        ":trace",
        "//aie/trace/reports:export",
    ],
)

pmukit_library(
    name = "frames",
    visibility = PUBLIC,
    deps = [
        ":packets",
        "//aie/trace/decoding:frames",
    ],
)

pmukit_library(
    name = "packets",
    visibility = PUBLIC,
    deps = [
        ":buffer",
        ":registers",
        "//aie/trace/decoding:packets",
    ],
)

pmukit_library(
    name = "plan",
    visibility = PUBLIC,
    deps = [
        ":arrays",
        ":design",
        "//aie/trace/planning:plan",
    ],
)

pmukit_library(
    name = "registers",
    visibility = PUBLIC,
    deps = ["//aie/trace/decoding:registers"],
)

pmukit_library(
    name = "report",
    visibility = PUBLIC,
    deps = [
        ":summary",
        "//aie/trace/reports:report",
    ],
)

pmukit_library(
    name = "spans",
    visibility = PUBLIC,
    deps = [
        ":trace",
        "//aie/trace/decoding:spans",
    ],
)

pmukit_library(
    name = "summary",
    visibility = PUBLIC,
    deps = [
        ":trace",
        "//aie/trace/reports:summary",
    ],
)

pmukit_library(
    name = "trace",
    visibility = PUBLIC,
    deps = [
        ":arrays",
        ":frames",
        ":unit",
        "//aie/trace/decoding:trace",
    ],
)

pmukit_library(
    name = "unit",
    visibility = PUBLIC,
    deps = [
        ":design",
        "//aie/trace/decoding:unit",
    ],
)
