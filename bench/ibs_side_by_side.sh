#!/usr/bin/env bash
# Measures the IBS figures of docs/performance.md on synthetic captures.
# Needs Debian's linux-perf and heaptrack, 3 GB in $TMPDIR and about three minutes.
set -euo pipefail
cd "$(dirname "$0")/.."
./bazelw build //tools:pmukit //ibs/testing:make_capture //bench:touch_records
PATH=$PWD/bazel-bin/tools:$PWD/bazel-bin/ibs/testing:$PWD/bazel-bin/bench:$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

make_capture 1000000 >1M.data
make_capture 10000000 >10M.data
make_capture 1000000 pipe >1M.pipe
make_capture 10000000 pipe >10M.pipe
sync

compare=(python3 "$OLDPWD/bench/compare.py")
"${compare[@]}" 3 'pmukit ibs dump 1M.data --perf-version 6.1' 'perf report -D -i 1M.data'
"${compare[@]}" 101 'touch_records 1M.data' 'pmukit ibs info 1M.data'
"${compare[@]}" 21 'pmukit ibs dump 1M.data' 'pmukit ibs dump 1M.data --jobs 1' 'pmukit ibs dump 10M.data'
"${compare[@]}" 21 'sh -c "cat 1M.pipe | pmukit ibs dump -"' 'sh -c "cat 10M.pipe | pmukit ibs dump -"'

peak_heap() { # NAME ARGUMENT...
  heaptrack --output "$1" "$(command -v pmukit)" "${@:2}" -o /dev/null >/dev/null 2>&1
  echo "$1: $(heaptrack_print "$1".* | grep 'peak heap memory')"
}
peak_heap file ibs dump 10M.data
peak_heap pipe ibs dump <(cat 10M.pipe)
