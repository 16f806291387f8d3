"""The test of one release's promises. See docs/releases.md."""

load("@rules_cc//cc:defs.bzl", "CcInfo", "cc_binary", "cc_library")
load("@rules_shell//shell:sh_test.bzl", "sh_test")

def _include_headers_impl(ctx):
    included = {}
    for target, headers in ctx.attr.headers.items():
        context = target[CcInfo].compilation_context
        files = {file.path: True for file in context.headers.to_list()}
        folders = depset(transitive = [context.includes, context.quote_includes, context.system_includes]).to_list()
        for header in headers.split(" "):
            if not any([(folder + "/" + header).removeprefix("./") in files for folder in folders]):
                fail("%s no longer gives its released header %s" % (target.label, header))
            included[header] = True
    ctx.actions.write(ctx.outputs.out, "".join(['#include "%s"\n' % header for header in included]))

# Fails unless each target by itself gives its headers, and writes one source that includes them all.
_include_headers = rule(
    implementation = _include_headers_impl,
    attrs = {
        "headers": attr.label_keyed_string_dict(),
        "out": attr.output(),
    },
)

def release_test(name, commands, libraries = {}, programs = {}):
    """Holds the working tree to the release that this package records.

    Args:
      name: the test.
      commands: the binaries that the release's user docs show.
      libraries: the libraries that they show, each with its headers.
      programs: for each source that is written against the release, its dependencies.
    """
    targets = libraries.keys() + commands

    # A dependency from here would also reach a target that only the project may see.
    native.genquery(
        name = "withdrawn_targets",
        testonly = True,
        expression = ("let all = set(%s) in " % " ".join(targets) +
                      "$all - attr(visibility, '//visibility:public', $all) + attr(testonly, 1, $all)"),
        scope = targets,
    )
    _include_headers(
        name = "include_headers",
        testonly = True,
        headers = {target: " ".join(headers) for target, headers in libraries.items()},
        out = "headers.cc",
    )
    cc_library(
        name = "headers",
        testonly = True,
        srcs = ["headers.cc"],
        copts = ["-O0"],
        linkstatic = True,
        deps = libraries.keys(),
    )
    binaries = {source.split("/")[-1].removesuffix(".cc"): source for source in programs}
    for binary, source in binaries.items():
        cc_binary(
            name = binary,
            testonly = True,
            srcs = [source],
            copts = ["-O0"],
            deps = programs[source] + ["//tests/releases:say"],
        )

    # The script is Python, but the offline build has no Python rules.
    sh_test(
        name = name,
        size = "small",
        srcs = ["//tests/releases:check.py"],
        args = [native.package_name()],
        data = commands + binaries.keys() + native.glob(["inputs/**"]) + [
            "answers.jsonl",
            ":headers",
            ":withdrawn_targets",
            "//tests/releases:answers.py",
            "//tests/releases:parquet_schema",
        ],
        env = {"PYTHONDONTWRITEBYTECODE": "1"},
    )
