exports_files(
    [
        "NOTICE",
        "completion.bash",
        "package.sh",
    ],
    visibility = ["//:__pkg__"],
)
