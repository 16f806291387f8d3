#!/usr/bin/env bash
# Usage: newer_bazel.sh 8|9 DEPS ARGUMENT...
# Runs that Bazel for a consumer, on the sources that prepare.sh has put in DEPS. Bazel 8 can build.
# The C++ rules of Bazel 9 are in no package here, so its stand-ins only follow their labels.
set -euo pipefail
# shellcheck source=tools/offline/install.sh
source "$(dirname "$0")/install.sh"
major=$1
deps=$2
shift 2
prefix=$cache/bazel-newer-$major
out=$deps/bazel-$major-$(sha256sum <"$0" | cut -c1-12)
modules=$out/modules

install_bazel() {
  if ((major == 9)); then
    need_conda "$prefix" bazel=9.0.0
    return
  fi
  # C++ needs neither ijar nor singlejar, whose builds for this version may be missing.
  need_conda "$prefix" libprotobuf=6.33.5 libabseil=20260107 libgrpc=1.78 'openjdk>=21'
  [[ ! -e $prefix/bin/bazel-real ]] || return 0
  micromamba install --quiet --yes --prefix "$prefix" "$(
    micromamba search --json --override-channels --channel conda-forge bazel=8.7.0 |
      python3 -c 'import json, sys; print(json.load(sys.stdin)["result"]["pkgs"][0]["url"])'
  )"
}

put() { mkdir -p "$(dirname "$modules/$1")" && cat >"$modules/$1"; }

# Bazel 8 has the C++ rules built in, but not their toolchain, so Bazel 7's files serve.
rules_for_8() {
  local name old=("$bazel_prefix"/share/bazel/install/*/embedded_tools/tools)
  cp "${old[0]}"/cpp/cc_toolchain_config_lib.bzl "${old[0]}"/build_defs/cc/action_names.bzl "$modules/rules_cc/cc"
  sed 's|@bazel_tools//tools/cpp:|//cc:|; s|@bazel_tools//tools/build_defs/cc:|//cc:|' \
    "${old[0]}/cpp/unix_cc_toolchain_config.bzl" | put rules_cc/cc/private/toolchain/unix_cc_toolchain_config.bzl
  put rules_cc/cc/find_cc_toolchain.bzl <<'EOF'
CC_TOOLCHAIN_TYPE = Label("@bazel_tools//tools/cpp:toolchain_type")
def find_cc_toolchain(ctx, mandatory = True):
    return ctx.toolchains[CC_TOOLCHAIN_TYPE].cc
def use_cc_toolchain(mandatory = False):
    return [config_common.toolchain_type(CC_TOOLCHAIN_TYPE, mandatory = mandatory)]
compiler_flag = rule(
    implementation = lambda ctx: [config_common.FeatureFlagInfo(value = "gcc")],
)
EOF
  put rules_cc/cc/private/toolchain/BUILD <<'EOF'
load("//cc:find_cc_toolchain.bzl", "compiler_flag")
package(default_visibility = ["//visibility:public"])
compiler_flag(name = "compiler")
exports_files(["grep-includes", "interface_library_builder", "link_dynamic_library"])
EOF
  for name in grep-includes interface_library_builder link_dynamic_library; do
    install /dev/null "$modules/rules_cc/cc/private/toolchain/$name"
  done
  put rules_cc/cc/BUILD <<'EOF'
load("//cc/private/toolchain:unix_cc_toolchain_config.bzl", "cc_toolchain_config")
package(default_visibility = ["//visibility:public"])
cc_toolchain_alias(name = "current_cc_toolchain")
cc_toolchain_alias(name = "optional_current_cc_toolchain", mandatory = False)
cc_libc_top_alias(name = "current_libc_top")
filegroup(name = "none")
cc_toolchain_config(
    name = "config", abi_libc_version = "local", abi_version = "local", compiler = "gcc", cpu = "k8",
    cxx_builtin_include_directories = ["/usr/include", "/usr/lib/gcc"], host_system_name = "local",
    link_libs = ["-lstdc++", "-lm"], opt_compile_flags = ["-O2", "-DNDEBUG"], target_libc = "local",
    target_system_name = "local", toolchain_identifier = "host",
    tool_paths = {tool: "/usr/bin/" + tool for tool in "ar cpp dwp gcc gcov ld llvm-cov nm objcopy objdump strip".split(" ")},
    unfiltered_compile_flags = ["-fno-canonical-system-headers"],
)
cc_toolchain(
    name = "cc", toolchain_config = ":config",
    all_files = ":none", compiler_files = ":none", dwp_files = ":none", linker_files = ":none",
    objcopy_files = ":none", strip_files = ":none",
)
toolchain(name = "host", toolchain = ":cc", toolchain_type = "@bazel_tools//tools/cpp:toolchain_type")
EOF
  echo 'register_toolchains("//cc:host")' >>"$modules/rules_cc/MODULE.bazel"
}

rules_for_9() {
  local rule file
  put rules_cc/cc/defs.bzl <<'EOF'
CcInfo = provider()
cc_common = struct()
_LABELS = ["srcs", "hdrs", "textual_hdrs", "deps", "implementation_deps", "data"]
_follow = rule(
    implementation = lambda ctx: [CcInfo()],
    attrs = {name: attr.label_list(allow_files = True) for name in _LABELS},
)
def follow(name, **kw):
    _follow(name = name, **{k: v for k, v in kw.items() if k in _LABELS + ["visibility", "testonly", "tags"]})
EOF
  for rule in cc_library cc_binary cc_test cc_import cc_toolchain; do
    echo "$rule = follow" >>"$modules/rules_cc/cc/defs.bzl"
    printf 'load(":defs.bzl", "follow")\n%s = follow\n' $rule | put rules_cc/cc/$rule.bzl
  done
  echo 'toolchain_type(name = "toolchain_type", visibility = ["//visibility:public"])' | put rules_cc/cc/BUILD
  printf 'def find_cc_toolchain(ctx):\n    return struct(compiler = "none")\ndef use_cc_toolchain():\n    return []\n' |
    put rules_cc/cc/find_cc_toolchain.bzl
  # Debian's versions of these are older than those in MODULE.bazel, which load their rules.
  find "$modules"/{abseil-cpp,re2} -name BUILD.bazel -print0 | while read -rd '' file; do
    grep -q '@rules_cc//cc:' "$file" ||
      sed -i '1i load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")' "$file"
  done
}

prepare() {
  local folder name
  rm -rf "$out"
  mkdir -p "$out"
  cp -r "$deps/modules" "$modules"
  mkdir "$modules"/{bazel_features,rules_apple,rules_swift}
  "rules_for_$major"
  # Neither has the shell rules built in, and no consumer runs them.
  for name in sh_binary sh_test; do
    printf 'def %s(name, **kw):\n    native.filegroup(name = name)\n' $name | put rules_shell/shell/$name.bzl
  done
  put buildozer/MODULE.bazel <<<'module(name = "buildozer")'
  {
    echo "common --repository_disable_download --lockfile_mode=off --check_direct_dependencies=off"
    echo "common --registry=file://$deps/registry --incompatible_autoload_externally="
    for folder in "$modules"/*; do
      name=${folder##*/}
      echo "common --override_module=$name=$folder"
      [[ -e $folder/MODULE.bazel ]] || echo "module(name = \"$name\")" >"$folder/MODULE.bazel"
      [[ $name == buildozer ]] || echo "bazel_dep(name = \"$name\")" >>"$modules/buildozer/MODULE.bazel"
      [[ $name =~ ^(rules_cc|platforms|buildozer)$ ]] || grep -q '"rules_cc"' "$folder/MODULE.bazel" ||
        echo 'bazel_dep(name = "rules_cc")' >>"$folder/MODULE.bazel"
    done
    for folder in "$deps"/archives/*; do
      echo "common --override_repository=pmukit++archives+pmukit_${folder##*/}=$folder"
    done
  } >"$out/new.bazelrc"
  mv "$out/new.bazelrc" "$out/bazelrc"
}

{
  install_bazel
  [[ -e $out/bazelrc ]] || prepare
} >&2 </dev/null
exec "$prefix/bin/bazel-real" --output_user_root="$prefix/share/bazel" --server_javabase="$prefix/lib/jvm" \
  --host_jvm_args=-XX:TieredStopAtLevel=1 --bazelrc="$out/bazelrc" "$@"
