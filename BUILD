filegroup(
    name = "docs",
    srcs = [
        "CHANGELOG.md",
        "README.md",
    ] + glob(["docs/*.md"]),
    visibility = ["//tests:__pkg__"],
)

[
    genrule(
        name = name,
        srcs = [
            "docs/ibs-report.png",
            ":docs",
            "//examples:inputs",
            "//examples:sources",
            "//tools:libpmukit-heap.so",
            "//tools:pmukit",
            "//tools:pmukit-aie",
            "//tools:pmukit-cell",
            "//tools:pmukit-ebb",
            "//tools:pmukit-ibs",
            "//tools/dist:NOTICE",
            "//tools/dist:completion.bash",
            "//tools/dist:package.sh",
            "//tools/reference:commands",
            "@linked_licences//:licences.txt",
        ],
        outs = [output],
        cmd = "$(location //tools/dist:package.sh) $@ $(SRCS)",
        tags = ["manual"],
        visibility = ["//tests:__pkg__"],
    )
    for name, output in {
        "deb": "pmukit.deb",
        "dist": "pmukit.tar.gz",
    }.items()
]
