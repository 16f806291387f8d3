#!/usr/bin/env python3
"""Fails if a hot path takes over 3% more instructions or allocations than bench/baseline.json."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

COUNT = "bench/count"  # In the runfiles, where Bazel starts this.
BASELINE = Path(os.environ.get("BUILD_WORKSPACE_DIRECTORY", ".")) / "bench/baseline.json"
TOLERANCE = 0.03
STALE = 0.10  # A gain that large would hide a later loss, or means that work was left out.
# glibc picks its string functions by the processor. These leave it SSE2, which all have.
FEATURES = "AVX AVX2 AVX512F AVX_Fast_Unaligned_Load BMI2 ERMS FSRM SSE4_1 SSE4_2 SSSE3"
TUNABLES = "glibc.cpu.hwcaps=" + ",".join(f"-{feature}" for feature in FEATURES.split())

Costs = dict[str, dict[str, float]]


def instructions_in(dump: Path) -> int:
    lines = dump.read_text(errors="replace").splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith("totals:"))


def measure(arguments: list[str]) -> tuple[str, Costs]:
    """The compiler, and each path's costs for one item."""
    valgrind = shutil.which("valgrind") or sys.exit("The gate needs Debian's valgrind.")
    with tempfile.TemporaryDirectory() as folder:
        options = ["--quiet", "--tool=callgrind", f"--callgrind-out-file={folder}/dump"]
        options += ["--toggle-collect=CountedRun", "--dump-after=CountedRun"]
        command = [valgrind, *options, COUNT, *arguments]
        output = subprocess.check_output(command, env={"GLIBC_TUNABLES": TUNABLES}, text=True)
        *paths, compiler = output.splitlines()
        costs = {}
        for number, (name, items, allocations) in enumerate(map(str.split, paths), 1):
            costs[name] = {
                "instructions": round(
                    instructions_in(Path(folder, f"dump.{number}")) / int(items), 2
                ),
                "allocations": round(int(allocations) / int(items), 6),
            }
    return compiler.removeprefix("compiler "), costs


def compare(before: Costs, now: Costs) -> list[str]:
    """Prints each path, and returns the faults."""
    faults = [
        f"{name}: is not in both the baseline and the code" for name in before.keys() ^ now.keys()
    ]
    for name in (name for name in now if name in before):
        old, new = before[name]["instructions"], now[name]["instructions"]
        print(f"{name:28} {new:12.2f} instructions {new / old - 1:+7.1%}")
        if new < old * (1 - STALE):
            faults.append(f"{name}: {new} instructions for each item, far down from {old}")
        elif new < old * (1 - TOLERANCE):
            print("  That is cheaper: keep the gain with --update.")
        for kind, cost in now[name].items():
            if cost > before[name][kind] * (1 + TOLERANCE):
                faults.append(f"{name}: {cost} {kind} for each item, up from {before[name][kind]}")
    return faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--update", action="store_true", help="rewrite the baseline")
    choice.add_argument(
        "--pad", nargs=2, metavar=("PATH", "PERCENT"), help="try the gate on one path, made dearer"
    )
    options = parser.parse_args()
    if options.update:
        compiler, costs = measure([])
        for change in compare(json.loads(BASELINE.read_text())["paths"], costs):
            print(f"ACCEPTED {change}")
        BASELINE.write_text(json.dumps({"compiler": compiler, "paths": costs}, indent=2) + "\n")
        return 0

    baseline = json.loads(BASELINE.read_text())
    before: Costs = baseline["paths"]
    arguments = []
    if options.pad:
        name, percent = options.pad
        if name not in before:
            parser.error(f"the paths are {', '.join(before)}")
        before = {name: before[name]}
        arguments = [name, str(before[name]["instructions"] * float(percent) / 100)]
    compiler, costs = measure(arguments)
    if compiler != baseline["compiler"]:
        sys.exit(
            f"The baseline is of compiler {baseline['compiler']}, and this is {compiler}, so "
            "the counts cannot be compared. Use Debian 12's g++, or --update before your change."
        )
    faults = compare(before, costs)
    for fault in faults:
        print(f"FAILED {fault}")
    if faults:
        print("If the cost is meant, record it: ./bazelw run //bench:gate -- --update")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
