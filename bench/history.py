#!/usr/bin/env python3
"""Draws each hot path's instructions for one item over the git history of the baseline."""

import json
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BASELINE = "bench/baseline.json"
BARS = "▁▂▃▄▅▆▇█"


def git(*arguments: str) -> str:
    return subprocess.check_output(["git", *arguments], cwd=ROOT, text=True)


def main() -> None:
    log = git(
        "log", "--reverse", "--diff-filter=AM", "--format=%h %as %s", "--", BASELINE
    ).splitlines()
    versions = [json.loads(git("show", f"{line.split()[0]}:{BASELINE}"))["paths"] for line in log]
    print(
        "One bar for each of these commits, from the path's lowest cost to its highest:",
        *log,
        "",
        sep="\n",
    )
    for name in versions[-1] if versions else []:
        costs = [paths[name]["instructions"] if name in paths else 0 for paths in versions]
        known = [cost for cost in costs if cost]
        span = max(max(known) - min(known), 0.03 * max(known))
        heights = (round(7 * (cost - min(known)) / span) for cost in costs)
        bars = "".join(
            BARS[height] if cost else " " for cost, height in zip(costs, heights, strict=True)
        )
        first = next(cost for cost in costs if cost)
        print(f"{name:28} {bars} {first:12.1f} -> {costs[-1]:12.1f} {costs[-1] / first - 1:+7.1%}")


if __name__ == "__main__":
    main()
