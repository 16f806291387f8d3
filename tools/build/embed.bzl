"""Builds the scripts, styles and markup of pages into programs."""

load("@rules_cc//cc:defs.bzl", "cc_library")

_OPENING = '#pragma once\nnamespace pmukit::internal {\ninline constexpr char %s[] = R"embedded('
_CLOSING = ')embedded";\n}\n'

def pmukit_embed(name, srcs, **kwargs):
    """A library with a header for each text file.

    The header of flame_graph.js is "pmukit/PACKAGE/flame_graph.js.h". It has the file's text as
    pmukit::internal::kFlameGraphJs, so no two files of the project may have the same name.

    Args:
      name: the target.
      srcs: files of this package.
      **kwargs: passed to cc_library.
    """
    for src in srcs:
        constant = "k" + "".join([word.capitalize() for word in src.replace(".", "_").split("_")])
        native.genrule(
            name = "embed_" + src,
            srcs = [src],
            outs = [src + ".h"],
            cmd = "(printf %%s '%s'; cat $<; printf %%s '%s') >$@" % (_OPENING % constant, _CLOSING),
            visibility = ["//visibility:private"],
        )
    cc_library(
        name = name,
        hdrs = [src + ".h" for src in srcs],
        include_prefix = "pmukit/" + native.package_name(),
        **kwargs
    )
