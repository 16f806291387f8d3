"""The project's conventions for C++ targets."""

load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")

PUBLIC = ["//visibility:public"]

# For what several of our packages share but users must not rely on.
PROJECT = ["//:__subpackages__"]

def pmukit_library(name, **kwargs):
    """A cc_library whose headers are included as "pmukit/PACKAGE/FILE".

    Args:
      name: the target; NAME.h and NAME.cc are its default sources.
      **kwargs: passed to cc_library.
    """
    kwargs.setdefault("hdrs", native.glob([name + ".h"], allow_empty = True))
    kwargs.setdefault("srcs", native.glob([name + ".cc"], allow_empty = True))
    cc_library(
        name = name,
        # Otherwise GCC inlines no public function into position-independent code.
        copts = ["-fno-semantic-interposition"],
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
        deps = deps + [
            "@googletest//:gtest",
            "@googletest//:gtest_main",
        ],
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
