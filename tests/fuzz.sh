#!/usr/bin/env bash
# Usage: fuzz.sh SECONDS [JOBS]
# Runs each fuzzer for so long, one on each core unless JOBS says otherwise. An input that fails is
# left in the checkout's root.
set -euo pipefail
seconds=$1
jobs=${2:-$(nproc)}
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

tests/make_seeds.sh "$scratch/seeds"
./bazelw query 'filter("_fuzzer$", kind(cc_binary, //...))' >"$scratch/targets"
[[ -s $scratch/targets ]]
./bazelw build --config=fuzz --target_pattern_file="$scratch/targets"
programs=$(realpath bazel-bin)

# Every fuzzer starts from all the seeds, and keeps those that reach its code.
fuzz() {
  local found status=0
  found=$(mktemp -dp "$scratch")
  "$programs/${1/://}" -seed=1 -max_total_time="$seconds" -timeout=20 -malloc_limit_mb=256 -verbosity=0 \
    -artifact_prefix="$PWD/" -print_final_stats=1 "$found" "$scratch/seeds" >"$found.log" 2>&1 || status=$?
  if ((status == 0)); then
    echo "$1 PASSED in ${seconds}s, with $(awk '/executed_units/ { print $2 }' "$found.log") inputs"
  else
    printf '%s\n' "$(tail -100 "$found.log")" "$1 FAILED"
    return 1
  fi
}
export -f fuzz
export scratch programs seconds
# shellcheck disable=SC2016
xargs -a "$scratch/targets" -n 1 -P "$jobs" bash -c 'fuzz "$0"'
