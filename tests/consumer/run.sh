#!/usr/bin/env bash
# Usage: run.sh bzlmod|workspace|bazel8|bazel9
# Builds and runs programs for each family, in a workspace elsewhere that takes pmukit from git.
# Bazel 9 can only analyse them here.
set -euo pipefail
mode=$1
root=$(realpath "$(dirname "$0")/../..")
scratch=$(mktemp -d)
bazel() { (cd "$scratch/consumer" && PMUKIT_MODE=$mode "$root/bazelw" "$@"); }
trap 'bazel clean --expunge 2>/dev/null; rm -rf "$scratch"' EXIT

# A repository of the files as they are now, committed or not.
git init --quiet --bare "$scratch/pmukit.git"
snapshot=(git --git-dir="$scratch/pmukit.git" --work-tree="$root" -C "$root" -c user.name=test -c user.email=)
"${snapshot[@]}" add --all
"${snapshot[@]}" commit --quiet --message=Snapshot
source="remote = \"file://$scratch/pmukit.git\", commit = \"$("${snapshot[@]}" rev-parse HEAD)\""

cp -r "$root/tests/consumer/workspace" "$scratch/consumer"
cd "$scratch/consumer"
echo "build --cxxopt=-std=c++20 --host_cxxopt=-std=c++20" >.bazelrc
if [[ $mode != workspace ]]; then
  cat >MODULE.bazel <<END
bazel_dep(name = "pmukit")
bazel_dep(name = "rules_cc", version = "0.1.1")
git_override(module_name = "pmukit", $source)
END
else
  cat >WORKSPACE <<END
load("@bazel_tools//tools/build_defs/repo:git.bzl", "git_repository")
git_repository(name = "pmukit", $source)
load("@pmukit//tools/deps:deps.bzl", "pmukit_deps")
pmukit_deps()
END
fi

# Every public target must at least resolve without pmukit's dev dependencies.
bazel build --nobuild //:all @pmukit//{aie,cell,ebb,ibs} @pmukit//tools:all
[[ $mode != bazel9 ]] || exit 0

bazel build //:all
diff - <(for family in aie cell ebb ibs; do "bazel-bin/$family"; done) <<END
aie 0x00000009
cell 0x89c00000
ebb 0x7ff0bdc0
ibs 0x00000068
END
examples=$root/examples
diff - <(
  bazel-bin/aie_trace "$examples/synthetic-aie-buffer.txt" "$examples/traced-design.mlir"
  bazel-bin/ibs_analysis "$examples/synthetic-join.data"
) <<END
longest call 626
costliest probe_table
types 0
change 0
PAR1 3000
END
