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
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cat >"$work/types.cc" <<'END'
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
struct Row { char name[24]; long cells[2000]; };
long Rows(Row* rows, long count, const char* name) {
  long sum = 0;
  for (Row* row = rows; row != rows + count; ++row) {
    Row copy = *row;
    asm volatile("" : : "m"(copy));
    sum += copy.cells[9] + __builtin_strcmp(row->name, name);
  }
  return sum;
}
END
# A stripped program of Go 1.20: its table, with one function and an inlined call, and its record.
cat >"$work/go.s" <<'END'
code: mov 8(%rax), %rax; test %rax, %rax; jne code; ret
.section .gopclntab, "a"
table: .long 0xfffffff1; .byte 0, 0, 1, 8; .quad 1, 1, code
  .quad names - table, units - table, files - table, values - table, functions - table
names: .asciz "main.walk", "main.step"
units: .long 0
files: .asciz "main.go"
values: .byte 0,  2, 10, 0,  8, 4, 2, 6, 0,  0, 4, 2, 6, 0
functions: .long 0, walk - functions, 10, 0
walk: .long 0, 0, 0, 0, 0, 1, 4, 3, 0, 3; .byte 0, 0, 0, 4; .long 0, 0, 9, -1, -1, -1, 0
inlined: .long 0, 10, 0, 7
.section .noptrdata, "aw"
  .quad table, names; .fill 20, 8; .quad code; .fill 17, 8; .quad inlined
END
(
  cd "$work"
  build() { g++ types.cc -g -O2 -shared -fPIC -nostdlib -Wl,-z,noseparate-code,-z,max-page-size=16 "$@"; }
  # Usage: join NAME BINARY PART, in the form that common/binary/test_fuzz_input.h reads.
  join() { cat "$2" <(printf '==part==') "$3" >"$out/binaries/$1"; }
  build -o "$out/binaries/types"
  for version in 4 5; do
    build "-gdwarf-$version" -gsplit-dwarf -o "split$version"
    join "dwo$version" "split$version" "split$version-types.dwo"
    build -o one && cp one two
    if ((version == 5)); then dwz --dwarf-5 -m shared one two; else dwz -m shared one two; fi
    join "dwz$version" one shared
  done
  dwp -o package split4-types.dwo
  join dwp split4 package
  objcopy --compress-debug-sections split5-types.dwo packed
  join packed-dwo split5 packed
  gcc go.s -static -nostdlib -s -Wl,-e,0,-z,noseparate-code -o "$out/binaries/go"
)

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
for bits in elf32-i386 elf64-x86-64; do
  objcopy -I binary -O "$bits" --rename-section .data=.ctrltext "$out/designs/insts.bin" "$out/designs/$bits"
done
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
