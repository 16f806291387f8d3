"""Precompiled headers, for GCC."""

load("@bazel_tools//tools/cpp:toolchain_utils.bzl", "find_cpp_toolchain", "use_cpp_toolchain")
load("@rules_cc//cc:defs.bzl", "CcInfo", "cc_common")

def _precompile(ctx, toolchain, output):
    context = cc_common.merge_compilation_contexts(
        compilation_contexts = [dep[CcInfo].compilation_context for dep in ctx.attr.deps],
    )
    action = {
        "action_name": "c++-compile",
        "feature_configuration": cc_common.configure_features(ctx = ctx, cc_toolchain = toolchain),
    }
    variables = cc_common.create_compile_variables(
        feature_configuration = action["feature_configuration"],
        cc_toolchain = toolchain,
        source_file = ctx.file.src.path,
        output_file = output.path,
        user_compile_flags = ctx.fragments.cpp.copts + ctx.fragments.cpp.cxxopts + ctx.attr.copts,
        system_include_directories = depset(
            transitive = [context.external_includes, context.system_includes, context.quote_includes],
        ),
        use_pic = True,
    )
    ctx.actions.run(
        executable = cc_common.get_tool_for_action(**action),
        arguments = ["-xc++-header"] + cc_common.get_memory_inefficient_command_line(variables = variables, **action),
        env = cc_common.get_environment_variables(variables = variables, **action),
        use_default_shell_env = True,
        inputs = depset([ctx.file.src], transitive = [context.headers, toolchain.all_files]),
        outputs = [output],
        mnemonic = "CppPrecompile",
    )

def _impl(ctx):
    files = [ctx.actions.declare_file(ctx.label.name + ".h")]
    ctx.actions.write(files[0], "")
    toolchain = find_cpp_toolchain(ctx)
    if toolchain.compiler == "gcc":
        files.append(ctx.actions.declare_file(ctx.label.name + ".h.gch"))
        _precompile(ctx, toolchain, files[1])
    return [CcInfo(compilation_context = cc_common.create_compilation_context(headers = depset(files)))]

precompiled_header = rule(
    doc = """Makes an empty NAME.h for `-include`, and beside it `src` in compiled form.

    GCC takes the compiled form if its flags match. Any other compiler reads the empty file.""",
    implementation = _impl,
    attrs = {
        "copts": attr.string_list(),
        "deps": attr.label_list(providers = [CcInfo]),
        "src": attr.label(allow_single_file = [".h"], mandatory = True),
    },
    fragments = ["cpp"],
    toolchains = use_cpp_toolchain(),
)
