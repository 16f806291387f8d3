"""The licences of the libraries that the commands link, for the packages."""

_FILES = {
    "Abseil": Label("@abseil-cpp//:LICENSE"),
    "CLI11": Label("@cli11//:LICENSE"),
    "RE2": Label("@re2//:LICENSE"),
    "RapidJSON": Label("@rapidjson//:license.txt"),
    "Zstandard": Label("@zstd//:LICENSE"),
    "Zycore": Label("@pmukit_zycore//:LICENSE"),
    "Zydis": Label("@pmukit_zydis//:LICENSE"),
    "libdeflate": Label("@libdeflate//:COPYING"),
    "cpp-httplib": Label("@pmukit_httplib//:LICENSE"),
    "protozero": Label("@pmukit_protozero//:LICENSE.md"),
}

# Otherwise these are the system's, which come with their licences.
_IF_BUILT_FROM_SOURCE = {
    "XZ Utils": Label("@xz//:COPYING"),
    "elfutils": Label("@elfutils//:COPYING-LGPLV3"),
    "elfutils: the GPL, to which the LGPL refers": Label("@elfutils//:COPYING"),
    "zlib": Label("@zlib//:LICENSE"),
}

# Each source's first comment gives the exception under which it is linked.
_LIBIBERTY = {
    Label("@pmukit_libiberty//:libiberty/cp-demangle.c"): Label("@pmukit_libiberty//:include/COPYING"),
    Label("@pmukit_libiberty//:libiberty/rust-demangle.c"): Label("@pmukit_libiberty//:libiberty/COPYING.LIB"),
}

def _section(name, text):
    return "\n======== %s ========\n\n%s" % (name, text)

def _gather(ctx):
    texts = [_section(name, ctx.read(file)) for name, file in _FILES.items()]
    for source, licence in _LIBIBERTY.items():
        notice = ctx.read(source).partition("*/")[0].removeprefix("/* ")
        texts.append(_section("libiberty: " + source.name, notice + "\n\n" + ctx.read(licence)))

    for name, label in _IF_BUILT_FROM_SOURCE.items():
        if ctx.path(label).exists:
            texts.append(_section(name, ctx.read(label)))
    ctx.file("licences.txt", "".join(texts), executable = False, legacy_utf8 = False)
    ctx.file("BUILD", 'exports_files(["licences.txt"])')

# A repository rule can read these files though their modules do not export them.
linked_licences = repository_rule(implementation = _gather)
