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
