#!/usr/bin/env python3
"""Runs clang-tidy on each C++ source that has not passed before with the same inputs.

Usage: tidy.py CLANG_TIDY CACHE_FOLDER
"""

import hashlib
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path

from compile_actions import ROOT, CompileAction, compile_actions

CONFIG = ROOT / ".clang-tidy"
GCC_ONLY_FLAGS = ("-fno-canonical-system-headers", "-Wunused-but-set-parameter")


@cache
def digest(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes()).digest()


def fingerprint(action: CompileAction, version: bytes) -> str:
    """Covers all that the verdict depends on, but not where the checkout is."""
    state = hashlib.sha256(version + digest(CONFIG) + " ".join(action.arguments).encode())
    for name in action.inputs():
        state.update(digest(action.folder / name))
    return state.hexdigest()


def passes(program: str, verdicts: Path, version: bytes, action: CompileAction) -> bool:
    verdict = verdicts / fingerprint(action, version)
    if verdict.exists():
        return True
    flags = [flag for flag in action.arguments[1:] if flag not in GCC_ONLY_FLAGS]
    flags.remove(action.source)
    flags.append("-w")  # The build has judged warnings; clang finds its own in libstdc++ 12.
    command = [program, "--quiet", f"--config-file={CONFIG}", action.source, "--", *flags]
    result = subprocess.run(command, cwd=action.folder, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout + result.stderr, flush=True)
        return False
    verdict.touch()
    return True


def main() -> int:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    program, verdicts = sys.argv[1], Path(sys.argv[2])
    verdicts.mkdir(parents=True, exist_ok=True)
    version = subprocess.check_output([program, "--version"])
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(partial(passes, program, verdicts, version), compile_actions()))
    print(f"{len(results)} sources checked, {results.count(False)} with findings")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
