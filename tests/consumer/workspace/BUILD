load("@rules_cc//cc:defs.bzl", "cc_binary")

[
    cc_binary(
        name = family,
        srcs = [family + ".cc"],
        deps = [
            "//common/registers",
            "@pmukit//" + target,
        ],
    )
    for family, target in {
        "aie": "aie:tile_plan",
        "cell": "cell:run",
        "ebb": "ebb:group",
        "ibs": "ibs:sample",
    }.items()
]

cc_binary(
    name = "aie_trace",
    srcs = ["aie_trace.cc"],
    deps = [
        "@pmukit//aie/trace",
        "@pmukit//aie/trace:design_reader",
        "@pmukit//aie/trace:summary",
        "@pmukit//common/io:input",
    ],
)

cc_binary(
    name = "ibs_analysis",
    srcs = ["ibs_analysis.cc"],
    deps = [
        "@pmukit//ibs:capture",
        "@pmukit//ibs/analysis:export",
        "@pmukit//ibs/annotate",
        "@pmukit//ibs/diff",
        "@pmukit//ibs/layout",
        "@pmukit//ibs/symbols:file_symbols",
    ],
)
