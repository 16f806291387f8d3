"""Cross-building for ppc64le without a flag."""

def _to_ppc64le(_settings, _attr):
    return {
        "//command_line_option:extra_toolchains": [str(Label(":toolchain"))],
        "//command_line_option:platforms": [str(Label(":linux"))],
    }

_ppc64le = transition(
    implementation = _to_ppc64le,
    inputs = [],
    outputs = [
        "//command_line_option:extra_toolchains",
        "//command_line_option:platforms",
    ],
)

def _ppc64le_programs(ctx):
    links = []
    for program in ctx.files.programs:
        link = ctx.actions.declare_file(ctx.label.name + "/" + program.basename)
        ctx.actions.symlink(output = link, target_file = program)
        links.append(link)
    return DefaultInfo(files = depset(links), runfiles = ctx.runfiles(links))

ppc64le_programs = rule(
    implementation = _ppc64le_programs,
    attrs = {"programs": attr.label_list(cfg = _ppc64le)},
    doc = "A folder of that name with the programs, built for ppc64le.",
)
