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
    maybe(
        http_archive,
        name = "pmukit_zycore",
        urls = ["https://api.github.com/repos/zyantific/zycore-c/tarball/v1.5.2"],
        type = "tar.gz",
        sha256 = "828f2e2e502c4a339c53162b865afd13de80fdfa068a9ba18032e743243027ea",
        strip_prefix = "zyantific-zycore-c-0b2432c",
        build_file = Label(":zycore.BUILD"),
    )
    maybe(
        http_archive,
        name = "pmukit_zydis",
        urls = ["https://api.github.com/repos/zyantific/zydis/tarball/v4.1.1"],
        type = "tar.gz",
        sha256 = "dcc31180a31e7f568d79d55f8181bd961981559a5666bf6fac43a69ad8b406bf",
        strip_prefix = "zyantific-zydis-a2278f1",
        build_file = Label(":zydis.BUILD"),
    )

archives = module_extension(implementation = lambda _: pmukit_archives())
