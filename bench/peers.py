#!/usr/bin/env python3
"""Repeats the comparisons of docs/performance.md and bench/figures.md, and prints their tables.

It needs the packages that .ci/run installs, Node.js, llvm-symbolizer, the corpus, permission to
record the whole machine, 5 GB in $TMPDIR and about 25 minutes. It fails if an aim is missed.
"""

import argparse
import io
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from statistics import median

import every_command
import inputs
from timing import Row, judged, missed, run, table

RUNFILES = Path.cwd()
PAGES = (inputs.ROOT / "docs/performance.md", inputs.ROOT / "bench/figures.md")

REPORT = "pmukit ibs report --view samples"
PERF_REPORT = "perf report --stdio --no-children -g none -s sym -i"
PARQUET = "pmukit ibs export --format parquet"
CSV = "pmukit ibs export --format csv"


def recordings() -> None:
    inputs.describe(inputs.recording())
    malloc = "pmukit ibs annotate --symbol ^malloc$ real"
    table(
        [
            Row(f"{REPORT} real", f"{PERF_REPORT} real", 11, aim=16),
            Row("pmukit ibs report --html page.html real", f"{PERF_REPORT} real", aim=2),
            Row("pmukit ibs export --format folded real", "perf script -i real", 3, aim=25),
            Row(f"{CSV} real", "perf script -G -i real", 7, aim=10),
            Row(malloc, "perf annotate --stdio -s malloc -i real", 7, aim=8),
            Row(f"{REPORT} --jobs 2 real", f"{REPORT} --jobs 1 real", 31, aim=1.7),
        ]
    )


def large() -> None:
    capture = inputs.large_binary()
    peer = f"llvm-symbolizer --no-inlines -f=none -e {inputs.program_of(capture)} <addresses"
    report = "pmukit ibs report --view memory --by"
    table(
        [
            Row(f"{report} line large", peer, aim=2.5, most_memory=0.5),
            Row("pmukit ibs report --html page.html large", f"{report} member large", aim=1 / 1.5),
        ]
    )


def serial_share(command: str) -> float:
    """The part of a command's CPU time that lies outside all workers, or in their serial step."""
    record = "perf record -q -e cpu-clock -F 2000 -m 32M --call-graph dwarf,32768 -o profile --"
    run(f"{record} {command} --jobs 2")
    export = shlex.split("pmukit ibs export --format folded profile")
    samples = {True: 0, False: 0}
    for line in subprocess.check_output(export, text=True, stderr=subprocess.DEVNULL).splitlines():
        stack, count = line.rsplit(" ", 1)
        if "sched_yield" in stack or "LockSoon" in stack:
            continue  # Waiting is no work.
        # Whichever worker would otherwise wait searches the file.
        shared = max(stack.rfind("Pipeline::RunWorker"), stack.rfind("SampleRuns::FindIn"))
        samples[stack.rfind("BatchReader::Read") >= shared] += int(count)
    return samples[True] / sum(samples.values())


def cores() -> None:
    long = inputs.synthetic("10M-program", 10**7, "program")
    print("| Command | Serial share | Predicted for 64 cores | MB with 1, 8 and 64 threads | Aim |")
    print("|---|---|---|---|---|")
    for command, aim in (
        (f"pmukit ibs report {long}", 0.05),
        (f"{REPORT} {long}", None),
        (f"{REPORT} {inputs.recording()}", None),
    ):
        share = median(serial_share(command) for _ in range(3))
        peaks = ", ".join(f"{run(f'{command} --jobs {jobs}')[1]:.0f}" for jobs in (1, 8, 64))
        verdict = judged(command, f"under {aim:.0%}", share < aim) if aim else ""
        print(
            f"| `{command.removeprefix('pmukit ')}` | {share:.1%} | at most "
            f"{1 / (share + (1 - share) / 64):.0f} times faster | {peaks} | {verdict} |"
        )


def traces() -> None:
    trace = inputs.aie_trace()
    rows = [Row(f"pmukit aie trace {trace}", f"cat {trace}", 7)]
    if "PMUKIT_RELEASE" in os.environ:
        release = inputs.linked("pmukit-0.2", inputs.ROOT / os.environ["PMUKIT_RELEASE"])
        rows.append(Row(f"pmukit aie trace {trace}", f"{release} aie trace {trace}", 11, aim=2))
    else:
        missed.append("pmukit aie trace: set PMUKIT_RELEASE to the command of release 0.2")
    table(rows)


def synthetic() -> None:
    short, long = inputs.synthetic("1M", 10**6), inputs.synthetic("10M", 10**7)
    memory = inputs.with_addresses()
    sharing = "pmukit ibs report --view sharing"
    table(
        [
            Row(f"pmukit ibs dump --perf-version 6.1 {short}", f"perf report -D -i {short}", 3),
            Row(f"pmukit ibs dump {long}", f"touch_records {long}"),
            Row(f"pmukit ibs info {short}", f"touch_records {short}", 51),
            Row(f"{PARQUET} {long}", f"{CSV} {long}"),
            Row(f"pmukit ibs report {memory}", f"touch_records {memory}", 51),
            Row(f"pmukit ibs report {memory}", f"perf mem report --stdio -i {memory}", 3),
            Row(f"{sharing} {memory}", f"perf c2c report --stdio --no-source -i {memory}", 3),
            Row(f"pmukit ibs export {memory}", f"perf script -i {memory}"),
        ]
    )


def unwinding() -> None:
    """It has so few samples because perf asks addr2line for each frame."""
    inputs.describe(inputs.recording("dwarf", "--call-graph", "dwarf", "-c", "100000000"))
    ours = "pmukit ibs export --format folded --inline dwarf"
    table([Row(ours, "perf script --inline -i dwarf", 1)])


def workloads() -> None:
    folder = inputs.made_by("make_workloads.sh", "PMUKIT_WORKLOADS")
    new_perf = inputs.made_by("get_new_perf.sh", "PMUKIT_NEW_PERF") / "perf"
    version = subprocess.check_output([new_perf, "--version"], text=True).split()[-1]
    perf = inputs.linked(f"perf-{version}", new_perf)
    names = ("lua.data", "zstd.data", "leveldb.data")
    captures = [inputs.linked(name, folder / name) for name in names]
    inputs.describe(*captures)
    pairs = (
        ("report --view memory --by member --top 0", f"{perf} report --stdio -s typeoff"),
        ("annotate --top 0", "perf annotate --stdio"),
    )
    table(
        [
            Row(f"pmukit ibs {ours} {capture}", f"{peer} -i {capture}", 3)
            for ours, peer in pairs
            for capture in captures
        ]
    )


def slowdown() -> None:
    """What recording costs a program, by the program's own clock, so without perf's start."""
    programs = inputs.needed(inputs.TOOLS / "workloads/slow")
    print(
        "| Program | Alone | Under `ibs record --software-clock` | Slower by |\n|---|---|---|---|"
    )
    for source in (programs / f"{name}.c" for name in ("gather", "divide")):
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
    inputs.clocked("flights.clock", 100_000)

    def trace(gap: int) -> int:
        with Path("flights.ibs").open("wb") as capture:
            command = ["trace_program", str(gap), "./flights", "500000"]
            subprocess.run(command, stdout=capture, check=True)
        return inputs.samples_in("flights.ibs")

    trace(max(1, round(20 * trace(20) / inputs.samples_in("flights.clock"))))
    inputs.describe("flights.clock", "flights.ibs")
    report = "pmukit ibs report --view memory --by member"
    table([Row(f"{report} flights.clock", f"{report} flights.ibs", 21)])


def advice() -> None:
    capture = inputs.clocked("1M.clock", 15_000)
    samples = inputs.samples_in(capture)
    taken = median(run(f"pmukit ibs advise {capture}")[0] for _ in range(7))
    each = taken * 1e6 / samples
    aim = judged("pmukit ibs advise", "under 1000 ms", each < 1000)
    print("| Command | Samples | Takes | For a million samples | Aim |\n|---|---|---|---|---|")
    print(f"| `ibs advise {capture}` | {samples:,} | {taken:.0f} ms | {each:.0f} ms | {aim} |")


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
    inputs.synthetic("synthetic", 10**6, "program")
    cases = [(Path("synthetic"), ""), (Path("synthetic"), "--call-chain")]
    folder = inputs.made_by("make_workloads.sh", "PMUKIT_WORKLOADS")
    cases += [(folder / f"{name}.data", "--data") for name in ("lua", "zstd", "leveldb")]
    print("| Capture | Options | Samples | Bytes | CPU µs | Bytes of CSV | CPU µs of CSV |")
    print("|---|---|---|---|---|---|---|")
    for capture, options in cases:
        samples = inputs.samples_in(str(capture))
        exports = [PARQUET] if options == "--call-chain" else [PARQUET, CSV]
        costs = [export_cost(f"{one} --jobs 1 {options} '{capture}'") for one in exports]
        cells = [f"{size / samples:.1f} | {1e6 * cpu / samples:.2f}" for size, cpu in costs]
        figures = " | ".join([*cells, "|"][:2])
        print(f"| {capture.stem} | {options and f'`{options}`'} | {samples:,} | {figures} |")


def libraries() -> None:
    catalog = inputs.CELL_CATALOG
    real = {"PMUKIT_CELL_CATALOG": str(catalog)} if catalog.exists() else {}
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


# The first five have aims.
TABLES: dict[str, Callable[[], None]] = {
    "recordings": recordings,
    "large": large,
    "cores": cores,
    "traces": traces,
    "advice": advice,
    "small_inputs": every_command.small,
    "large_inputs": every_command.large,
    **{
        one.__name__: one
        for one in (synthetic, unwinding, workloads, slowdown, clock, heap, fleets)
    },
    "libraries": libraries,
    "branches": branches,
}


def write_into_pages(name: str, text: str) -> None:
    block = re.compile(rf"(<!-- {name} -->\n).*?(<!-- end -->)", re.DOTALL)
    for page in PAGES:
        page.write_text(block.sub(lambda old: f"{old[1]}\n{text}\n{old[2]}", page.read_text()))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=TABLES, nargs="+", default=TABLES, metavar="TABLE")
    parser.add_argument("--inputs", metavar="FOLDER", help="keep the inputs there, for another run")
    parser.add_argument("--write", action="store_true", help="also put the tables into the pages")
    parser.epilog = f"The tables are {', '.join(TABLES)}."
    options = parser.parse_args()
    folders = [str(RUNFILES / folder) for folder in ("tools", "bench", "ibs/testing")]
    with tempfile.TemporaryDirectory() as scratch:
        folder = inputs.ROOT / (options.inputs or scratch)
        folder.mkdir(parents=True, exist_ok=True)
        os.environ["PATH"] = os.pathsep.join([*folders, str(folder), os.environ["PATH"]])
        os.chdir(folder)
        for name in options.only:
            try:
                with redirect_stdout(io.StringIO()) as text:
                    TABLES[name]()
            except inputs.NotRunError as lack:
                missed.append(f"{name}: {lack}")
                continue
            print(f"{name}\n\n{text.getvalue()}", flush=True)
            if options.write:
                write_into_pages(name, text.getvalue())
    for one in missed:
        print(f"MISSED {one}")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
