#!/usr/bin/env bash
# Usage: make_seeds.sh DIR
# Fills DIR with a folder of synthetic inputs for each kind of input that is fuzzed.
set -euo pipefail
out=$(realpath -m "$1")
cd "$(dirname "$0")/.."
mkdir -p "$out"/{captures,symbols,names,binaries,scripts,settings,results,catalogs,traces,lists}
./bazelw build //ibs/testing:make_capture //tools:pmukit

for container in '' pipe zstd 'pipe zstd2' 'program pipe'; do
  read -ra words <<<"$container"
  bazel-bin/ibs/testing/make_capture 8 "${words[@]}" >"$out/captures/seed $container"
done
cp examples/*.map "$out/symbols"
printf 'ffffffff81000000 T _text\nffffffff81000020 t run\t[kvm]\n' >"$out/symbols/kallsyms"
for name in _ZZ1fIJicEEvDpRT_ENKUlvE_clEv _ZThn8_N1AcvT_IiEEv _RINvC1ru8gdel_5qaFG_RL0_hEuKj1_B2_E \
  _ZN4core3fmt5write17h00982f5b44ae3300E; do
  printf %s "$name" >"$out/names/$name"
done
g++ -x c++ - -g -O1 -shared -fPIC -nostdlib -Wl,--build-id,-z,noseparate-code -o "$out/binaries/seed" <<'END'
template <typename T> T Load(T* from);
namespace table { long Probe(long* slots) { return Load(slots) + Load(slots + 1); } }
END

bazel-bin/tools/pmukit aie ct --metric-set mm2s0.running --metric-set compute_io_bound examples/*.asm >"$out/scripts/seed"
cp examples/*.asm "$out/settings"
echo '{0,0}:{1,1}:core.active,core.lock_stall' >"$out/settings/selection"
cat >"$out/settings/xrt.ini" <<'END'
[Debug]
aie_profile = true
profiling_runtime_config = {"control_instrumentation": {"aie_tile": "compute_io_bound"}}
[AIE_dtrace_settings]
tile_based_interface_tile_metrics = all:off; 1:detailed_ddr_write_bandwidth:1
[AIE_profile_settings]
tile_based_memory_tile_metrics = {0,0}:input_channels:2
END
cp examples/*.json "$out/results"

cat - examples/catalog/events >"$out/catalogs/seed" <<<$'name:zero type:exclusive default:a\n\t0x0 extra:inv a b\n\finclude:a/b'
cp examples/*-trace.txt "$out/traces"
cat >"$out/lists/seed" <<'END'
[{"EventCode": "0x1e", "EventName": "A", "BriefDescription": "a"}, {"MetricExpr": "A / B"},
 {"EventCode": "0x26880", "EventName": "B"}, {"EventCode": "0x401e0", "EventName": "C"}]
END
