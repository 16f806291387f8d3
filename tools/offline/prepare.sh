#!/usr/bin/env bash
# Usage: prepare.sh DIR BAZEL_INSTALL_BASE
# Fills DIR with one folder per Bazel module, and rc files that point Bazel at them.
set -euo pipefail
mkdir -p "$1"
out=$(realpath "$1")
install_base=$(realpath "$2")
modules=$out/modules
archives=$out/archives
rm -rf "$modules" "$archives"
mkdir -p "$modules" "$archives" "$out"/{registry,downloads,apt/{parts,lists/partial,cache/archives/partial}}

# 1. Upstream sources, from Debian 13's source packages. The system's apt state is not touched.
# shellcheck disable=SC2016 # $(REPO_URI) is apt's placeholder
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
if [[ -z $mirror ]]; then
  echo "bazelw: apt knows no Debian mirror. On Debian, run 'apt-get update' as root;" \
    "elsewhere, install Bazel 7 and type 'bazel' in place of './bazelw'." >&2
  exit 1
fi
echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror trixie main" \
  >"$out/apt/sources.list"
apt=(apt-get -qq -o "Dir::Etc::sourcelist=$out/apt/sources.list" -o "Dir::Etc::sourceparts=$out/apt/parts"
  -o "Dir::State::lists=$out/apt/lists" -o "Dir::Cache=$out/apt/cache" -o "APT::Sandbox::User=$(id -un)")
"${apt[@]}" update

unpack() { # NAME DEBIAN_SOURCE UPSTREAM_VERSION [PARENT]
  (cd "$out/downloads" && "${apt[@]}" source --download-only --tar-only "$2" >/dev/null)
  mkdir "${4:-$modules}/$1"
  tar -xf "$out/downloads/$2_$3".orig.tar.?z -C "${4:-$modules}/$1" --strip-components=1
}
unpack abseil-cpp abseil 20240722.0
unpack re2 re2 20240702
unpack googletest googletest 1.16.0
unpack google_benchmark benchmark 1.9.1
unpack nlohmann_json nlohmann-json3 3.11.3
unpack rapidjson rapidjson 1.1.0+dfsg2
unpack cli11 cli11 2.4.1+ds
unpack libdeflate libdeflate 1.23
unpack zstd libzstd 1.5.7+dfsg
unpack httplib cpp-httplib 0.18.7 "$archives"
unpack libiberty libiberty 20250315 "$archives"
unpack protozero protozero 1.8.1 "$archives"
unpack zycore zycore-c 1.5.2 "$archives"
unpack zydis zydis 4.1.1 "$archives"

# 2. Modules without upstream Bazel files, and stand-ins for what Bazel itself asks for.
put() { mkdir -p "$(dirname "$modules/$1")" && cat >"$modules/$1"; }
for name in cli11 elfutils libdeflate rapidjson xz zlib zstd; do
  put $name/BUILD.bazel <"$(dirname "$0")/../deps/$name.BUILD"
done
cp -rL /usr/share/bazel/tools/skylib "$modules/bazel_skylib"
cp -rL "$install_base/platforms" "$modules/platforms"
put platforms/MODULE.bazel <<'EOF'
module(name = "platforms")
use_repo(use_extension("//host:extension.bzl", "host_platform"), "host_platform")
EOF
for name in cli11 elfutils libdeflate rapidjson xz zlib zstd; do
  printf 'module(name = "%s")\nbazel_dep(name = "rules_cc")\n' $name | put $name/MODULE.bazel
done
# Bazel 7 has the C++ and shell rules built in; these stand-ins only forward to them.
put rules_cc/cc/BUILD </dev/null
for rule in cc_library cc_binary cc_test cc_import cc_toolchain cc_toolchain_suite; do
  printf 'def %s(**kw):\n    native.%s(**kw)\n' $rule $rule |
    tee -a "$modules/rules_cc/cc/defs.bzl" | put rules_cc/cc/$rule.bzl
done
# A file that defines a name cannot also read the built-in one, so they pass through another.
echo 'builtins = struct(CcInfo = CcInfo, cc_common = cc_common)' | put rules_cc/cc/builtins.bzl
sed -i '1i load(":builtins.bzl", "builtins")' "$modules/rules_cc/cc/defs.bzl"
printf '%s = builtins.%s\n' CcInfo{,} cc_common{,} >>"$modules/rules_cc/cc/defs.bzl"
put rules_shell/shell/BUILD </dev/null
for rule in sh_binary sh_test; do
  printf '%s = native.%s\n' $rule $rule | put rules_shell/shell/$rule.bzl
done
put rules_license/rules/BUILD </dev/null
put rules_license/rules/license.bzl <<'EOF'
def license(name, **kw):
    native.filegroup(name = name, applicable_licenses = [])
EOF
put rules_python/python/BUILD </dev/null # loaded by @bazel_tools in WORKSPACE mode
printf 'def %s(**kw):\n    pass\n' py_binary py_library py_test | put rules_python/python/defs.bzl
for name in rules_java rules_proto protobuf apple_support rules_foreign_cc libpfm pybind11_bazel; do
  mkdir "$modules/$name"
done
put buildozer/MODULE.bazel <<<'module(name = "buildozer")'

# 3. The rc files.
common="common --repository_disable_download --lockfile_mode=off --check_direct_dependencies=off"
common+=" --registry=file://$out/registry"
echo "$common --noenable_workspace" >"$out/bzlmod.bazelrc"
echo "$common --noenable_bzlmod --enable_workspace" >"$out/workspace.bazelrc"
for folder in "$modules"/*; do
  name=${folder##*/}
  [[ -e $folder/MODULE.bazel ]] || echo "module(name = \"$name\")" >"$folder/MODULE.bazel"
  # Bazel rejects an override of a module that nothing needs. buildozer is in
  # every graph (Bazel itself needs it), so its stand-in asks for them all.
  [[ $name == buildozer ]] || echo "bazel_dep(name = \"$name\")" >>"$modules/buildozer/MODULE.bazel"
  echo "common --override_module=$name=$folder" >>"$out/bzlmod.bazelrc"
  echo "common --override_repository=$name=$folder" >>"$out/workspace.bazelrc"
done
# What tools/deps/archives.bzl declares. Bzlmod names each in two ways: here, and in a consumer.
for folder in "$archives"/*; do
  name=${folder##*/}
  cp "$(dirname "$0")/../deps/$name.BUILD" "$folder/BUILD.bazel"
  touch "$folder/REPO.bazel"
  printf 'common --override_repository=%s\n' {_main,pmukit~}"~archives~pmukit_$name=$folder" \
    >>"$out/bzlmod.bazelrc"
  echo "common --override_repository=pmukit_$name=$folder" >>"$out/workspace.bazelrc"
done
