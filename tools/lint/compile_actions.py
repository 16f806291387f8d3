"""The project's C++ compile actions, as Bazel last ran them."""

from __future__ import annotations

import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


@dataclass(frozen=True)
class CompileAction:
    folder: Path  # Relative paths start here.
    arguments: list[str]

    def after(self, flag: str) -> str:
        return self.arguments[self.arguments.index(flag) + 1]

    @property
    def source(self) -> str:
        return self.after("-c")

    def inputs(self) -> list[str]:
        """Every file that the compiler read, from its dependency file."""
        path = self.folder / self.after("-MF")
        if not path.exists():
            sys.exit(f"{self.source} has not been built with --config=lint")
        return path.read_text().replace("\\\n", " ").split(":", 1)[1].split()


def bazel(*arguments: str) -> str:
    return subprocess.check_output([ROOT / "bazelw", *arguments], cwd=ROOT, text=True)


def compile_actions() -> list[CompileAction]:
    folder = Path(bazel("info", "execution_root").strip())
    query = "mnemonic(CppCompile, //...)"
    graph = json.loads(bazel("aquery", "--config=lint", "--output=jsonproto", query))
    actions = [CompileAction(folder, action["arguments"]) for action in graph["actions"]]
    native = (a for a in actions if a.source.endswith(".cc") and "powerpc" not in a.arguments[0])
    return sorted(native, key=lambda action: action.source)
