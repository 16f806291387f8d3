#!/usr/bin/env python3
"""Runs the benchmarks of two git revisions in turn, and shows the change and its spread."""

import argparse
import json
import shutil
import subprocess
import tempfile
from pathlib import Path
from statistics import median

ROOT = Path(__file__).resolve().parents[1]


def build(clone: Path, revision: str, program: Path) -> None:
    commit = subprocess.check_output(
        ["git", "rev-parse", "--verify", revision], cwd=ROOT, text=True
    )
    subprocess.run(["git", "checkout", "--quiet", commit.strip()], cwd=clone, check=True)
    subprocess.run(["./bazelw", "build", "//bench:benchmarks"], cwd=clone, check=True)
    shutil.copy(clone / "bazel-bin/bench/benchmarks", program)


def paths_of(program: Path, pattern: str) -> list[str]:
    command = [str(program), "--benchmark_list_tests", f"--benchmark_filter={pattern}"]
    return [
        name
        for name in subprocess.check_output(command, text=True).split()
        if not name.endswith("/floor")
    ]


def nanoseconds(program: Path, path: str) -> float:
    options = [
        f"--benchmark_filter=^{path}$",
        "--benchmark_format=json",
        "--benchmark_min_time=0.1s",
    ]
    result = json.loads(subprocess.check_output([program, *options]))
    return 1e9 / float(result["benchmarks"][0]["items_per_second"])


def both(old: Path, new: Path, path: str, old_first: bool) -> tuple[float, float]:
    times = {one: nanoseconds(one, path) for one in ((old, new) if old_first else (new, old))}
    return times[old], times[new]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old")
    parser.add_argument(
        "new", nargs="?", default="HEAD", help="a commit; edits that are not committed do not count"
    )
    parser.add_argument("--filter", default=".", help="a regular expression for the paths' names")
    parser.add_argument("--rounds", type=int, default=9)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        clone, old, new = (Path(folder, name) for name in ("clone", "old", "new"))
        subprocess.run(["git", "clone", "--quiet", "--shared", ROOT, clone], check=True)
        try:
            build(clone, options.old, old)
            build(clone, options.new, new)
        finally:
            subprocess.run(["./bazelw", "clean", "--expunge"], cwd=clone, check=False)
        known, present = paths_of(old, options.filter), paths_of(new, options.filter)
        for path in sorted(set(known) ^ set(present)):
            print(f"{path} is only in {options.old if path in known else options.new}")
        print(f"{'ns for each item':28} {'old':>10} {'new':>10}   change  range of the rounds")
        for path in (path for path in present if path in known):
            rounds = [both(old, new, path, turn % 2 == 0) for turn in range(options.rounds)]
            before, after = (median(times) for times in zip(*rounds, strict=True))
            changes = [second / first - 1 for first, second in rounds]
            spread = f"{min(changes):+.1%} to {max(changes):+.1%}"
            print(
                f"{path:28} {before:10.2f} {after:10.2f} {median(changes):+8.1%}  {spread}",
                flush=True,
            )


if __name__ == "__main__":
    main()
