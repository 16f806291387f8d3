"""The project's conventions for C++ targets."""

load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")

PUBLIC = ["//visibility:public"]

# For what several of our packages share but users must not rely on.
PROJECT = ["//:__subpackages__"]

def _if_precompiling(values):
    return select({"//common/precompiled:enabled": values, "//conditions:default": []})

def _is_all_cxx(srcs):
    return srcs and not any([src.endswith((".c", ".S")) for src in srcs])

def pmukit_library(name, files = None, but = [], **kwargs):
    """A cc_library whose headers are included as "pmukit/PACKAGE/FILE".

    Args:
      name: the target.
      files: its headers and sources, without their endings; NAME by default. "*" is all of the
        package's that are not for tests.
      but: those that "*" leaves out.
      **kwargs: passed to cc_library.
    """
    left_out = [stem + ".*" for stem in but]
    if files == ["*"]:
        left_out += ["*_test.cc", "*_fuzzer.cc", "test_*"]
    for attribute, endings in (("hdrs", [".h"]), ("srcs", [".cc", ".c"])):
        patterns = [stem + ending for stem in files or [name] for ending in endings]
        kwargs.setdefault(attribute, native.glob(patterns, exclude = left_out, allow_empty = True))

    # Otherwise GCC inlines no public function into position-independent code.
    copts = ["-fno-semantic-interposition"]
    if _is_all_cxx(kwargs["srcs"]):
        copts += _if_precompiling(["-include", "common/precompiled/for_libraries.h"])
        kwargs["implementation_deps"] = (
            kwargs.get("implementation_deps", []) + _if_precompiling(["//common/precompiled:for_libraries"])
        )
    cc_library(
        name = name,
        copts = copts,
        include_prefix = "pmukit/" + native.package_name(),
        **kwargs
    )

def pmukit_test(name, deps, **kwargs):
    """A GoogleTest program built from NAME.cc.

    Args:
      name: the target.
      deps: its dependencies besides GoogleTest.
      **kwargs: passed to cc_test.
    """
    kwargs.setdefault("size", "small")
    cc_test(
        name = name,
        srcs = [name + ".cc"],
        copts = kwargs.pop("copts", []) + _if_precompiling(["-include", "common/precompiled/for_tests.h"]),
        deps = deps + [
            "@googletest//:gtest",
            "@googletest//:gtest_main",
        ] + _if_precompiling(["//common/precompiled:for_tests"]),
        **kwargs
    )

def pmukit_fuzzer(name, deps):
    """A libFuzzer program built from NAME.cc, for --config=fuzz.

    Args:
      name: the target.
      deps: its dependencies.
    """

    # The library builds with any compiler, so that wildcard builds and the linters see it.
    cc_library(
        name = name + "_body",
        testonly = True,
        srcs = [name + ".cc"],
        deps = deps,
        alwayslink = True,
    )
    cc_binary(
        name = name,
        testonly = True,
        linkopts = ["-fsanitize=fuzzer"],
        tags = ["manual"],
        deps = [name + "_body"],
    )
