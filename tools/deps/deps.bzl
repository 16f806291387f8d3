"""pmukit's dependencies for WORKSPACE builds.

These are the versions that ./bazelw tests, but for a patch of CLI11. Some in MODULE.bazel are newer,
for Bazel 9, which reads no WORKSPACE.
"""

load("@bazel_tools//tools/build_defs/repo:http.bzl", "http_archive")
load("@bazel_tools//tools/build_defs/repo:utils.bzl", "maybe")
load(":archives.bzl", "pmukit_archives")
load(":licences.bzl", "linked_licences")

def _from_github(name, path, **kwargs):
    maybe(http_archive, name = name, urls = ["https://github.com/" + path], **kwargs)

_system_library = repository_rule(
    implementation = lambda ctx: ctx.symlink(ctx.attr.build_file, "BUILD"),
    attrs = {"build_file": attr.label()},
)

def pmukit_deps():
    """Declares what the libraries and commands need. Bazel 7 brings rules_cc and platforms."""
    pmukit_archives()
    _from_github(
        name = "abseil-cpp",
        path = "abseil/abseil-cpp/releases/download/20240722.0/abseil-cpp-20240722.0.tar.gz",
        sha256 = "f50e5ac311a81382da7fa75b97310e4b9006474f9560ac46f54a9967f07d4ae3",
        strip_prefix = "abseil-cpp-20240722.0",
    )
    _from_github(
        name = "bazel_skylib",
        path = "bazelbuild/bazel-skylib/releases/download/1.7.1/bazel-skylib-1.7.1.tar.gz",
        sha256 = "bc283cdfcd526a52c3201279cda4bc298652efa898b10b4db0837dc51652756f",
    )
    _from_github(
        name = "cli11",
        path = "CLIUtils/CLI11/archive/refs/tags/v2.4.2.tar.gz",
        sha256 = "f2d893a65c3b1324c50d4e682c0cdc021dd0477ae2c048544f39eed6654b699a",
        strip_prefix = "CLI11-2.4.2",
        build_file = Label(":cli11.BUILD"),
    )
    maybe(_system_library, name = "elfutils", build_file = Label(":elfutils.BUILD"))
    _from_github(
        name = "libdeflate",
        path = "ebiggers/libdeflate/releases/download/v1.23/libdeflate-1.23.tar.gz",
        sha256 = "2351465b9e81883564b142b6c951045b36055c73c7e202c283fc1d90fe7fe22c",
        strip_prefix = "libdeflate-1.23",
        build_file = Label(":libdeflate.BUILD"),
    )
    _from_github(
        name = "rapidjson",
        path = "Tencent/rapidjson/archive/refs/tags/v1.1.0.zip",
        sha256 = "8e00c38829d6785a2dfb951bb87c6974fa07dfe488aa5b25deec4b8bc0f6a3ab",
        strip_prefix = "rapidjson-1.1.0",
        build_file = Label(":rapidjson.BUILD"),
    )
    _from_github(
        name = "re2",
        path = "google/re2/releases/download/2024-07-02/re2-2024-07-02.zip",
        sha256 = "a835fe55fbdcd8e80f38584ab22d0840662c67f2feb36bd679402da9641dc71e",
        strip_prefix = "re2-2024-07-02",
    )
    maybe(_system_library, name = "xz", build_file = Label(":xz.BUILD"))
    maybe(_system_library, name = "zlib", build_file = Label(":zlib.BUILD"))
    _from_github(
        name = "zstd",
        path = "facebook/zstd/releases/download/v1.5.7/zstd-1.5.7.tar.gz",
        sha256 = "eb33e51f49a15e023950cd7825ca74a4a2b43db8354825ac24fc1b7ee09e6fa3",
        strip_prefix = "zstd-1.5.7",
        build_file = Label(":zstd.BUILD"),
    )

def pmukit_dev_deps():
    """Declares what only the tests, benchmarks and packages need."""
    linked_licences(name = "linked_licences")
    _from_github(
        name = "google_benchmark",
        path = "google/benchmark/archive/refs/tags/v1.9.1.tar.gz",
        sha256 = "32131c08ee31eeff2c8968d7e874f3cb648034377dfc32a4c377fa8796d84981",
        strip_prefix = "benchmark-1.9.1",
    )
    _from_github(
        name = "googletest",
        path = "google/googletest/releases/download/v1.16.0/googletest-1.16.0.tar.gz",
        sha256 = "78c676fc63881529bf97bf9d45948d905a66833fbfa5318ea2cd7478cb98f399",
        strip_prefix = "googletest-1.16.0",
    )
    _from_github(
        name = "nlohmann_json",
        path = "nlohmann/json/releases/download/v3.11.3/include.zip",
        sha256 = "a22461d13119ac5c78f205d3df1db13403e58ce1bb1794edc9313677313f4a9d",
        build_file = Label(":nlohmann_json.BUILD"),
    )
    _from_github(
        name = "rules_shell",
        path = "bazelbuild/rules_shell/releases/download/v0.2.0/rules_shell-v0.2.0.tar.gz",
        sha256 = "410e8ff32e018b9efd2743507e7595c26e2628567c42224411ff533b57d27c28",
        strip_prefix = "rules_shell-0.2.0",
    )
