"""The libraries that have no Bazel module, for Bzlmod and WORKSPACE builds alike."""

load("@bazel_tools//tools/build_defs/repo:http.bzl", "http_archive")
load("@bazel_tools//tools/build_defs/repo:utils.bzl", "maybe")

def pmukit_archives():
    """Declares them. The prefix keeps them apart from a consumer's copies, whose targets differ."""

    # It has a module, but that one brings BoringSSL, which a server on loopback does not need.
    maybe(
        http_archive,
        name = "pmukit_httplib",
        urls = ["https://github.com/yhirose/cpp-httplib/archive/refs/tags/v0.46.0.tar.gz"],
        sha256 = "4b91c970132cd140586ba880beab099fd16f0dc48425a5a60c418422c04d9fc1",
        strip_prefix = "cpp-httplib-0.46.0",
        build_file = Label(":httplib.BUILD"),
    )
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
        name = "pmukit_protozero",
        urls = ["https://github.com/mapbox/protozero/archive/refs/tags/v1.8.1.tar.gz"],
        sha256 = "6c7a896f1dc08435e8cd4f3780ff688cd0bfce6890599b755f6f3cb36398dc25",
        strip_prefix = "protozero-1.8.1",
        build_file = Label(":protozero.BUILD"),
    )
    maybe(
        http_archive,
        name = "pmukit_zycore",
        urls = ["https://github.com/zyantific/zycore-c/archive/refs/tags/v1.5.2.tar.gz"],
        sha256 = "943f91eb9ab2a8cc01ab9f8b785e769a273502071e0ee8011cdfcaad93947cec",
        strip_prefix = "zycore-c-1.5.2",
        build_file = Label(":zycore.BUILD"),
    )
    maybe(
        http_archive,
        name = "pmukit_zydis",
        urls = ["https://github.com/zyantific/zydis/archive/refs/tags/v4.1.1.tar.gz"],
        sha256 = "45c6d4d499a1cc80780f7834747c637509777c01dca1e98c5e7c0bfaccdb1514",
        strip_prefix = "zydis-4.1.1",
        build_file = Label(":zydis.BUILD"),
    )

archives = module_extension(implementation = lambda _: pmukit_archives())
