#!/usr/bin/env python3
"""Records a release's answers.jsonl from a checkout of that release.

Usage: record.py RELEASE_FOLDER CHECKOUT
"""

import itertools
import json
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from answers import answer_of, run, scratch_copy


def read_cases(path: Path) -> Iterator[tuple[str, str]]:
    """Gives each promise and command. A line with {a,b} stands for one with a and one with b."""
    for line in path.read_text().splitlines():
        if line and not line.startswith("#"):
            promise, command = line.split(maxsplit=1)
            parts = re.split(r"\{([^\s{}]*,[^\s{}]*)\}", command)
            choices = [part.split(",") if i % 2 else [part] for i, part in enumerate(parts)]
            for words in itertools.product(*choices):
                yield promise, "".join(words)


def accepted_in(releases: Path) -> Iterator[str]:
    """Gives the commands of every release that were not wrong usage."""
    for answers in releases.glob("*/answers.jsonl"):
        for case in map(json.loads, answers.read_text().splitlines()):
            if case["answer"]["status"] != 2:
                yield case["command"]


def untried(name: str, help_of: Callable[[str], str], commands: list[str]) -> Iterator[str]:
    """Gives the commands, options and choices in the help of `name` that no command uses."""
    text = help_of(name)
    verbs = re.findall(r"^  (\w\S*)", text.partition("Subcommands:")[2].split("\n\n")[0], re.M)
    for verb in verbs:
        yield from untried(f"{name} {verb}", help_of, commands)
    if verbs:
        return
    uses = [shlex.split(command) for command in commands if f"{name} " in f"{command} "]
    pairs = {pair for words in uses for pair in itertools.pairwise([*words, ""])}
    for names, choices in re.findall(r"^  (-\S+)(?: (\S+\|\S+))?", text, re.M):
        options = [option for option in names.split(",") if option not in ("-h", "--help")]
        for option in options:
            if not any(word == option for word, _ in pairs):
                yield f"{name} {option}"
        for choice in choices.split("|") if choices else []:
            if not any(word in options and choice in value.split(",") for word, value in pairs):
                yield f"{name} {options[-1]} {choice}"


def main() -> int:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    release, checkout = (Path(argument).resolve() for argument in sys.argv[1:])
    package = f"tests/releases/{release.name}"
    (release / "answers.jsonl").touch()
    if release != checkout / package:
        shutil.copytree(release.parent, checkout / "tests/releases", dirs_exist_ok=True)
    subprocess.run(["./bazelw", "build", f"//{package}:all"], cwd=checkout, check=True)

    programs = [checkout / "bazel-bin" / each for each in (package, "tests/releases", "tools")]
    lines = []
    with scratch_copy(release / "inputs") as folder:
        for promise, command in read_cases(release / "cases.txt"):
            outcome = run(command, folder, programs)
            if outcome.returncode != 0:
                print(f"status {outcome.returncode}: {command}\n    {outcome.stderr.strip()}")
            if outcome.returncode not in (0, 1, 2) or not (outcome.stdout or promise == "status"):
                sys.exit(f"no answer to record: {command}")
            case = {"command": command, "promise": promise, "answer": answer_of(promise, outcome)}
            lines.append(json.dumps(case, separators=(",", ":")) + "\n")
        (release / "answers.jsonl").write_text("".join(lines))
        accepted = list(accepted_in(release.parent))
        missing = list(
            untried("pmukit", lambda name: run(f"{name} --help", folder, programs).stdout, accepted)
        )
    for usage in missing:
        print(f"no case uses: {usage}")
    return 1 if missing else 0


if __name__ == "__main__":
    sys.exit(main())
