"""The libraries that have no Bazel module, for Bzlmod and WORKSPACE builds alike."""

load("@bazel_tools//tools/build_defs/repo:http.bzl", "http_archive")
load("@bazel_tools//tools/build_defs/repo:utils.bzl", "maybe")

def pmukit_archives():
    """Declares them. The prefix keeps them apart from a consumer's copies, whose targets differ."""
    maybe(
        http_archive,
        name = "pmukit_libiberty",
        urls = [
            "https://ftp.gnu.org/gnu/binutils/binutils-2.44.tar.xz",
            "https://sourceware.org/pub/binutils/releases/binutils-2.44.tar.xz",
        ],
        sha256 = "ce2017e059d63e67ddb9240e9d4ec49c2893605035cd60e92ad53177f4377237",
        strip_prefix = "binutils-2.44",
        build_file = Label(":libiberty.BUILD"),
    )

archives = module_extension(implementation = lambda _: pmukit_archives())
