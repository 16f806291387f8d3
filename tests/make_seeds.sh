#!/usr/bin/env bash
# Usage: make_seeds.sh DIR
# Fills DIR with a folder of synthetic inputs for each kind of input that is fuzzed.
set -euo pipefail
out=$(realpath -m "$1")
cd "$(dirname "$0")/.."
mkdir -p "$out"/{captures,symbols,names,binaries,scripts,settings,results,catalogs,traces,lists,aie_traces,designs,heaps}
./bazelw build //ibs/testing:make_capture //tools:pmukit

for container in '' pipe zstd 'pipe zstd2' 'program pipe'; do
  read -ra words <<<"$container"
  bazel-bin/ibs/testing/make_capture 8 "${words[@]}" >"$out/captures/seed $container"
done
LD_PRELOAD=$PWD/bazel-bin/tools/libpmukit-heap.so PMUKIT_HEAP_LOG=$out/heaps/seed ls >/dev/null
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
g++ -x c++ - -g -O2 -shared -fPIC -nostdlib -Wl,-z,noseparate-code -o "$out/binaries/types" <<'END'
namespace n {
struct Base { virtual Base* Next(); unsigned low : 3, high : 5; };
struct Node : Base { Node* link; union { long i; double d[2]; }; char tail[]; };
}
struct Pair { long a, b; } pairs[4];
thread_local Pair own;
long Walk(n::Node* p, long i) {
  Pair local = pairs[i];
  asm volatile("" : : "r"(&local) : "memory");
  for (; p->link; p = p->link) switch (p->high) {
    case 0: i += p->i; break; case 1: i += p->d[i]; break; case 2: i += p->tail[i]; break;
    case 3: i += p->Next()->low; break; case 4: i += own.b;
  }
  return i + local.b;
}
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
cp examples/*.json examples/*.csv "$out/results"

# Usage: raw WORD...
raw() {
  local word
  for word; do printf %b "\\x${word:6:2}\\x${word:4:2}\\x${word:2:2}\\x${word:0:2}"; done
}
head -64 examples/synthetic-aie-buffer.txt >"$out/aie_traces/text"
mapfile -t words <"$out/aie_traces/text"
raw "${words[@]}" >"$out/aie_traces/raw"
raw 00220001 f1000000 00001000 c6000330 dbffe7fe f5000000 00002000 dc000010 >"$out/aie_traces/event-pc"
raw 00220001 f0000000 00001000 c03fe3ff f4000000 00100000 a6abcdf9 d606abcd >"$out/aie_traces/restart"
cp examples/*.mlir "$out/designs"
echo -n '0-1,3:LOCK_STALL,rise_of.s2mm0.running' >"$out/designs/request"
bazel-bin/tools/pmukit aie trace-plan --mlir 0,0 0,1:input_channels_stalls:3 >"$out/designs/plan"
raw 06030001 00000104 00000003 00000044 00000000 002340d0 797a0000 00000001 002340e0 00000014 \
  4b252221 1a2d2c4f 00000003 0023ff00 00000121 0000ffff 00000005 >"$out/designs/insts.bin"
cat >"$out/designs/lowered" <<'END'
aie.device(npu2) @d { memref.global "private" constant @g : memref<1xi32> = dense<"0x1A090D00">
  aie.runtime_sequence @s() { %g = memref.get_global @g
    aiex.npu.blockwrite(%g) {address = 213216 : ui32, column = 0 : i32, row = 2 : i32}
    aiex.npu.maskwrite32 {address = 0x234400, mask = 65535, value = 6684} } }
END
cat >"$out/designs/xdp" <<'END'
{"EventTraceConfigs": [{"TraceConfig": {"TileTraceConfig": [{"column": 1, "row": 2,
  "core_trace_config": {"traced_events": [35], "PortTraceConfig": {"traced_port_ids": [0], "master_str": ["true"]},
    "BroadcastTraceConfig": {"internal_events_broadcast": [75]}},
  "memory_trace_config": {"packet_type": 1, "traced_events": [107]}}], "InterfaceTileTraceConfig": [ ]}}]}
END

cat - examples/catalog/events >"$out/catalogs/seed" <<<$'name:zero type:exclusive default:a\n\t0x0 extra:inv a b\n\finclude:a/b'
cp examples/*-trace.txt "$out/traces"
cat >"$out/lists/seed" <<'END'
[{"EventCode": "0x1e", "EventName": "A", "BriefDescription": "a"}, {"MetricExpr": "A / B"},
 {"EventCode": "0x26880", "EventName": "B"}, {"EventCode": "0x401e0", "EventName": "C"}]
END
