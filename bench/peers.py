#!/usr/bin/env python3
"""Repeats every comparison of docs/performance.md, and prints its tables.

It needs the packages that .ci/run installs, Node.js, permission to record the whole machine,
2 GB in $TMPDIR and 10 to 25 minutes.
"""

import argparse
import json
import os
import shlex
import struct
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path
from statistics import median

RUNFILES = Path.cwd()
ROOT = Path(os.environ["BUILD_WORKSPACE_DIRECTORY"])
CORPUS = Path(os.environ.get("PMUKIT_CORPUS", ROOT / "../shared/data"))
GENERATOR = CORPUS / "../tools/make_ibs_capture.py"
RECORDER = CORPUS / "../tools/record_real.sh"
WORKLOAD_MAKER = CORPUS / "../tools/make_workloads.sh"
SLOW_PROGRAMS = CORPUS / "../tools/workloads/slow"
PERF_FETCHER = CORPUS / "../tools/get_new_perf.sh"
CELL_CATALOG = CORPUS / "cell/oprofile-0.9.9/ppc64/cell-be"
AIE_TRACE = CORPUS / "aie/trace/mlir_aie_trace_test1.txt"
HEADINGS = "| Command | Capture | Takes | Beside | Which takes | Ratio |\n|---|---|---|---|---|---|"

# Ours, its peer or floor, the capture, and the rounds.
REPORT = "pmukit ibs report --view samples"
PARQUET = "pmukit ibs export --format parquet"
CSV = "pmukit ibs export --format csv"
REAL = [
    (REPORT, "perf report --stdio --no-children -g none -s sym -i", "real", 7),
    ("pmukit ibs export --format folded", "perf script -i", "real", 3),
    ("pmukit ibs export --format pprof", "perf script -i", "real", 3),
    (CSV, "perf script -G -i", "real", 5),
    (PARQUET, CSV, "real", 11),
    ("pmukit ibs annotate --symbol ^malloc$", "perf annotate --stdio -s malloc -i", "real", 5),
    (f"{REPORT} --jobs 2", f"{REPORT} --jobs 1", "real", 31),
]
UNWOUND = ("pmukit ibs export --format folded --inline", "perf script --inline -i", "dwarf", 1)
PLAIN = [
    ("pmukit ibs dump --perf-version 6.1", "perf report -D -i", "1M", 3),
    ("pmukit ibs dump --jobs 1", "touch_records", "1M", 21),
    ("pmukit ibs dump", "touch_records", "10M", 5),
    (PARQUET, CSV, "1M", 21),
    (PARQUET, CSV, "10M", 5),
    ("pmukit ibs info", "touch_records", "1M", 51),
]
MEMORY = [
    ("pmukit ibs report", "touch_records", "1M-mem", 51),
    ("pmukit ibs report", "perf mem report --stdio -i", "1M-mem", 3),
    ("pmukit ibs report --view sharing", "perf c2c report --stdio --no-source -i", "1M-mem", 3),
    ("pmukit ibs export", "perf script -i", "1M-mem", 5),
]


def run(command: str) -> tuple[float, float]:
    """Milliseconds, and the peak of resident MB, mapped input included."""
    start = time.perf_counter()
    child = subprocess.Popen(
        shlex.split(command), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"This failed; run it to see why: {command}")
    return 1000 * (time.perf_counter() - start), usage.ru_maxrss * 1024 / 1e6


def compare(ours: str, peer: str, capture: str, rounds: int) -> None:
    """The two run in turn, so that a machine whose speed drifts treats them alike."""
    turns = [(run(f"{ours} {capture}"), run(f"{peer} {capture}")) for _ in range(rounds)]
    ratio = median(theirs[0] / own[0] for own, theirs in turns)
    own, theirs = (
        f"{median(one[0] for one in side):.0f} ms, {max(one[1] for one in side):.0f} MB"
        for side in zip(*turns, strict=True)
    )
    is_floor = peer == "touch_records"
    name = "the floor" if is_floor else f"`{peer.removeprefix('pmukit ').removesuffix(' -i')}`"
    faster = f"{ratio:.{2 if ratio < 3 else 1 if ratio < 20 else 0}f} times faster"
    against_peer = faster if ratio >= 1 else f"{1 / ratio:.2f} times slower"
    verdict = f"{1 / ratio:.1f} times the floor" if is_floor else against_peer
    print(
        f"| `{ours.removeprefix('pmukit ')}` | {capture} | {own} | {name} | {theirs} | {verdict} |",
        flush=True,
    )


def samples_in(capture: str) -> int:
    info = json.loads(subprocess.check_output(["pmukit", "ibs", "info", capture, "--format=json"]))
    return int(info["samples"])


def describe(capture: str) -> None:
    megabytes = Path(capture).stat().st_size / 1e6
    print(f"`{capture}`: {samples_in(capture):,} samples, {megabytes:.0f} MB")


def recordings() -> None:
    if not RECORDER.exists():
        print("Not run, for lack of the corpus's recorder: the comparisons on real recordings.")
        return
    subprocess.run([RECORDER, "real"], stdout=sys.stderr, check=True)
    slower = ["--call-graph", "dwarf", "-c", "100000000"]  # Each sample holds 8 KB of stack.
    subprocess.run([RECORDER, "dwarf", *slower], stdout=sys.stderr, check=True)
    os.sync()
    describe("real")
    describe("dwarf")
    print(f"\n{HEADINGS}")
    for comparison in [*REAL, UNWOUND]:
        compare(*comparison)


def slowdown() -> None:
    """What recording costs a program, by the program's own clock, so without perf's start."""
    if not SLOW_PROGRAMS.exists():
        print("Not run, for lack of the corpus's workloads: what the clock costs a program.")
        return
    print(
        "| Program | Alone | Under `ibs record --software-clock` | Slower by |\n|---|---|---|---|"
    )
    for source in (SLOW_PROGRAMS / f"{name}.c" for name in ("gather", "divide")):
        subprocess.run(["gcc", "-O2", "-g", source, "-o", source.stem], check=True)
        timed = ["bash", "-c", f"TIMEFORMAT=%3R; {{ time ./{source.stem} >/dev/null; }} 2>&1"]
        recorded = ["pmukit", "ibs", "record", "--software-clock", "-o", "clock", "--", *timed]
        turns = []
        for _ in range(21):
            outputs = (
                subprocess.check_output(one, stderr=subprocess.DEVNULL) for one in (timed, recorded)
            )
            turns.append([1000 * float(output) for output in outputs])
            Path("clock").unlink()
        alone, under = (median(side) for side in zip(*turns, strict=True))
        ratio = median(slow / fast for fast, slow in turns)
        print(f"| {source.name} | {alone:.0f} ms | {under:.0f} ms | {ratio - 1:.1%} |", flush=True)


def clock() -> None:
    """Members from a clock, beside those from as many traced accesses of the same program."""
    subprocess.run(["g++", "-O2", "-g", ROOT / "examples/flights.cc", "-o", "flights"], check=True)
    record = "pmukit ibs record --software-clock -c 30000 -o flights.clock -- ./flights 400000000"
    run(record)

    def trace(gap: int) -> int:
        with Path("flights.ibs").open("wb") as capture:
            command = ["trace_program", str(gap), "./flights", "500000"]
            subprocess.run(command, stdout=capture, check=True)
        return samples_in("flights.ibs")

    trace(max(1, round(20 * trace(20) / samples_in("flights.clock"))))
    describe("flights.clock")
    describe("flights.ibs")
    report = "pmukit ibs report --view memory --by member"
    turns = [[run(f"{report} flights.{one}")[0] for one in ("clock", "ibs")] for _ in range(21)]
    by_clock, by_ibs = (median(turn[i] for turn in turns) for i in (0, 1))
    print("\n| Command | From the clock | From IBS | Ratio |\n|---|---|---|---|")
    print(f"| `{report}` | {by_clock:.0f} ms | {by_ibs:.0f} ms | {by_clock / by_ibs:.2f} |")


def commands() -> None:
    for name, samples in (("1M", 10**6), ("10M", 10**7)):
        with Path(name).open("wb") as capture:
            subprocess.run(["make_capture", str(samples)], stdout=capture, check=True)
    if GENERATOR.exists():
        subprocess.run([sys.executable, GENERATOR, "--mem", "-n", str(10**6), "1M-mem"], check=True)
    os.sync()
    print(HEADINGS)
    for comparison in PLAIN + (MEMORY if GENERATOR.exists() else []):
        compare(*comparison)
    if not GENERATOR.exists():
        print("\nNot run, for lack of the corpus's generator: report and export.")


@cache
def made_by(script: Path, variable: str) -> Path:
    """The folder that the script fills, unless the variable names one that it has filled."""
    if variable in os.environ:
        return ROOT / os.environ[variable]
    subprocess.run([script, script.stem], stdout=sys.stderr, check=True)
    return Path(script.stem).resolve()


def workloads() -> None:
    if not WORKLOAD_MAKER.exists():
        print("Not run, for lack of the corpus's workloads: the comparisons of types and listings.")
        return
    folder = made_by(WORKLOAD_MAKER, "PMUKIT_WORKLOADS")
    new_perf = made_by(PERF_FETCHER, "PMUKIT_NEW_PERF") / "perf"
    perf = "perf-" + subprocess.check_output([new_perf, "--version"], text=True).split()[-1]
    Path(perf).symlink_to(new_perf)
    captures = ("lua.data", "zstd.data", "leveldb.data")
    for capture in captures:
        Path(capture).symlink_to(folder / capture)
        describe(capture)
    print(f"\n{HEADINGS}")
    ours = "pmukit ibs report --view memory --by member --top 0"
    for capture in captures:
        compare(ours, f"{perf} report --stdio -s typeoff -i", capture, 3)
    for capture in captures:
        compare("pmukit ibs annotate --top 0", "perf annotate --stdio -i", capture, 3)


# Its argument is how deep in the stack it allocates. It prints the nanoseconds of each pair.
ALLOCATOR = r"""
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
static double Now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1e9 + now.tv_nsec;
}
__attribute__((noinline)) void Allocate(int depth) {
  if (depth > 0) {
    Allocate(depth - 1);
    __asm__ volatile("");
    return;
  }
  enum { kPairs = 5000000 };
  double start = Now();
  for (int i = 0; i < kPairs; ++i) {
    void* volatile object = malloc(16 + i % 64);
    free(object);
  }
  printf("pair %f\n", (Now() - start) / kPairs);
}
int main(int count, char** words) { Allocate(atoi(words[1])); }
"""


def pair_cost(command: str) -> float:
    out = subprocess.check_output(shlex.split(command), text=True, stderr=subprocess.DEVNULL)
    for written in Path().glob("logged*"):
        written.unlink()
    return next(float(line.split()[1]) for line in out.splitlines() if line.startswith("pair "))


def heap() -> None:
    """What logging adds to a malloc and a free. Ours includes the cost of perf's samples."""
    build = ["gcc", "-O2", "-g", "-x", "c", "-", "-o", "allocate"]
    subprocess.run(build, input=ALLOCATOR, text=True, check=True)
    tools = ("", "pmukit ibs record --software-clock --heap -o logged --", "heaptrack -o logged")
    print("| Calls below `main` | Alone | `--heap` adds | heaptrack adds | Share |")
    print("|---|---|---|---|---|")
    for depth in (1, 16):
        turns = [[pair_cost(f"{tool} ./allocate {depth - 1}") for tool in tools] for _ in range(5)]
        alone = median(turn[0] for turn in turns)
        own, theirs = (median(turn[i] for turn in turns) - alone for i in (1, 2))
        print(f"| {depth} | {alone:.0f} ns | {own:.0f} ns | {theirs:.0f} ns | {own / theirs:.0%} |")


def traces() -> None:
    if not AIE_TRACE.exists():
        print("Not run, for lack of the corpus: the commands on a real AI Engine trace.")
        return
    words = [int(word, 16) for word in AIE_TRACE.read_text().split()]
    while words[-1] == 0:
        words.pop()
    once = struct.pack(f"<{len(words)}I", *words)
    size = Path("trace").write_bytes(once * ((32 << 20) // len(once)))
    print("| Command | Takes | MB/s of trace words |\n|---|---|---|")
    for command in ("aie trace", "aie trace-export"):
        taken = median(run(f"pmukit {command} trace")[0] for _ in range(7))
        print(f"| `{command}` | {taken:.0f} ms | {size / 1000 / taken:.0f} |")


def export_cost(command: str) -> tuple[int, float]:
    """The bytes of the file that it writes, and its least CPU seconds in five runs."""
    seconds = []
    for _ in range(5):
        child = subprocess.Popen([*shlex.split(command), "-o", "out"], stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        if status != 0:
            sys.exit(f"This failed; run it to see why: {command}")
        seconds.append(usage.ru_utime + usage.ru_stime)
    return Path("out").stat().st_size, min(seconds)


def fleets() -> None:
    """The table of docs/ibs-fleets.md."""
    with Path("synthetic").open("wb") as made:
        subprocess.run(["make_capture", str(10**6), "program"], stdout=made, check=True)
    cases = [(Path("synthetic"), ""), (Path("synthetic"), "--call-chain")]
    if WORKLOAD_MAKER.exists():
        workloads = made_by(WORKLOAD_MAKER, "PMUKIT_WORKLOADS")
        cases += [(workloads / f"{name}.data", "--data") for name in ("lua", "zstd", "leveldb")]
    else:
        print("Not run, for lack of the corpus's workloads: the exports of real programs.\n")
    print("| Capture | Options | Samples | Bytes | CPU µs | Bytes of CSV | CPU µs of CSV |")
    print("|---|---|---|---|---|---|---|")
    for capture, options in cases:
        samples = samples_in(str(capture))
        exports = [PARQUET] if options == "--call-chain" else [PARQUET, CSV]
        costs = [export_cost(f"{one} --jobs 1 {options} '{capture}'") for one in exports]
        cells = [f"{size / samples:.1f} | {1e6 * cpu / samples:.2f}" for size, cpu in costs]
        figures = " | ".join([*cells, "|"][:2])
        print(f"| {capture.stem} | {options and f'`{options}`'} | {samples:,} | {figures} |")


def libraries() -> None:
    real = {"PMUKIT_CELL_CATALOG": str(CELL_CATALOG)} if CELL_CATALOG.exists() else {}
    options = ["--benchmark_format=json", "--benchmark_min_time=0.1s", "--benchmark_repetitions=7"]
    options.append("--benchmark_enable_random_interleaving")
    results = json.loads(subprocess.check_output(["benchmarks", *options], env=os.environ | real))[
        "benchmarks"
    ]
    medians = {one["run_name"]: one for one in results if one.get("aggregate_name") == "median"}
    names = subprocess.check_output(["benchmarks", "--benchmark_list_tests"], text=True).split()
    print(
        "| Path | Item | ns | Floor, ns | MB/s of input | Allocations |\n|---|---|---|---|---|---|"
    )
    for name in (name for name in names if not name.endswith("/floor")):
        path = medians[name]
        own, floor = (1e9 / one["items_per_second"] for one in (path, medians[f"{name}/floor"]))
        figures = (
            f"{own:.{1 if own < 100 else 0}f} | {floor:.1f} | {path['bytes_per_second'] / 1e6:.0f}"
        )
        allocations = round(path["allocations_per_item"], 2)
        print(f"| `{name}` | {path['label']} | {figures} | {allocations:g} |")


def branches() -> None:
    output = subprocess.check_output(
        [RUNFILES / "bench/ebb_side_by_side.sh"], cwd=RUNFILES, text=True
    )
    costs = {(words[1], words[2]): int(words[3]) for words in map(str.split, output.splitlines())}
    print("| Saved state | pmukit | paflib | Share |\n|---|---|---|---|")
    for form in ("integer", "full"):
        own, theirs = costs["pmukit", form], costs["paflib", form]
        print(f"| {form} | {own} | {theirs} | {own / theirs:.0%} |")


def main() -> None:
    of_ibs = (recordings, slowdown, clock, workloads, commands, heap, fleets)
    tables = {one.__name__: one for one in (*of_ibs, traces, libraries, branches)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=tables)
    only = parser.parse_args().only
    folders = [str(RUNFILES / folder) for folder in ("tools", "bench", "ibs/testing")]
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["PATH"] = os.pathsep.join([*folders, scratch, os.environ["PATH"]])
        os.chdir(scratch)
        for name, table in tables.items():
            if only in (None, name):
                table()
                print()


if __name__ == "__main__":
    main()
