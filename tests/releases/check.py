#!/usr/bin/env python3
"""Fails if the working tree breaks a promise of a release. Bazel runs it.

Usage: check.py RELEASE_FOLDER
"""

import itertools
import json
import sys
from pathlib import Path

from answers import answer_of, differences, run, scratch_copy

MOST_SHOWN = 10


def main() -> int:
    release = Path(sys.argv[1])
    withdrawn = (release / "withdrawn_targets").read_text().split()
    for target in withdrawn:
        print(f"{target} is no longer public")
    cases = [json.loads(line) for line in (release / "answers.jsonl").read_text().splitlines()]
    broken = 0
    with scratch_copy(release / "inputs") as folder:
        for case in cases:
            outcome = run(case["command"], folder, [release, release.parent, Path("tools")])
            try:
                faults = list(differences(case["answer"], answer_of(case["promise"], outcome)))
            except ValueError as error:
                faults = [f"the output is neither JSON nor CSV: {error}"]
            if faults:
                broken += 1
                shown = itertools.chain(faults[:MOST_SHOWN], outcome.stderr.splitlines())
                print(f"$ {case['command']}", *shown, sep="\n    ")
    print(f"{len(cases) - broken} of {len(cases)} cases answer as in release {release.name}")
    return 0 if cases and not broken and not withdrawn else 1


if __name__ == "__main__":
    sys.exit(main())
