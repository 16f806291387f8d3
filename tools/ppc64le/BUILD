load("@bazel_tools//tools/cpp:unix_cc_toolchain_config.bzl", "cc_toolchain_config")
load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_toolchain")
load("//tools/build:defs.bzl", "PROJECT")

# Debian's cross compiler, and a guest to run what it builds.
package(default_visibility = PROJECT)

exports_files(["guest.sh"])

cc_binary(
    name = "init",
    srcs = ["init.cc"],
)

CONSTRAINTS = [
    "@platforms//cpu:ppc",
    "@platforms//os:linux",
]

platform(
    name = "linux",
    constraint_values = CONSTRAINTS,
)

cc_toolchain_config(
    name = "config",
    abi_libc_version = "glibc",
    abi_version = "elfv2",
    compile_flags = ["-mcpu=power8"],
    compiler = "gcc",
    cpu = "ppc",
    cxx_builtin_include_directories = [
        "/usr/lib/gcc-cross/powerpc64le-linux-gnu",
        "/usr/powerpc64le-linux-gnu/include",
        "/usr/include",
    ],
    host_system_name = "local",
    link_libs = [
        "-lstdc++",
        "-lm",
    ],
    opt_compile_flags = [
        "-O2",
        "-DNDEBUG",
    ],
    target_libc = "glibc",
    target_system_name = "powerpc64le-linux-gnu",
    tool_paths = {
        tool: "/usr/bin/powerpc64le-linux-gnu-" + tool
        for tool in "ar cpp dwp gcc gcov ld llvm-cov nm objcopy objdump strip".split(" ")
    },
    toolchain_identifier = "ppc64le",
    unfiltered_compile_flags = ["-fno-canonical-system-headers"],
)

filegroup(name = "none")

cc_toolchain(
    name = "cc",
    all_files = ":none",
    compiler_files = ":none",
    dwp_files = ":none",
    linker_files = ":none",
    objcopy_files = ":none",
    strip_files = ":none",
    toolchain_config = ":config",
)

toolchain(
    name = "toolchain",
    target_compatible_with = CONSTRAINTS,
    toolchain = ":cc",
    toolchain_type = "@bazel_tools//tools/cpp:toolchain_type",
)
