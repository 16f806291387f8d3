"""Runs a case, reduces its output to what is promised, and compares two such answers."""

import csv
import io
import json
import math
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

# Keys and columns that must stay, but that hold wording or advice for people.
WORDING = frozenset(
    {
        "bottleneck",
        "caveats",
        "chain",
        "description",
        "findings",
        "meaning",
        "message",
        "notes",
        "path",
        "problems",
        "reason",
        "summary",
        "warning_count",
        "warnings",
        "why_apart",
    }
)
ROWS_KEPT = 5
ANYTHING = "<anything>"


@contextmanager
def scratch_copy(inputs: Path) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as scratch:
        yield Path(shutil.copytree(inputs, Path(scratch) / "inputs"))


def run(command: str, folder: Path, programs: list[Path]) -> subprocess.CompletedProcess[str]:
    path = os.pathsep.join([*(str(each.absolute()) for each in programs), os.defpath])
    return subprocess.run(
        ["bash", "-o", "pipefail", "-c", command],
        cwd=folder,
        env={**os.environ, "HOME": str(folder), "PATH": path, "LC_ALL": "C"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )


def number_or_text(cell: str) -> object:
    try:
        return int(cell) if cell.isdigit() else float(cell)
    except ValueError:
        return cell or None


def parse(output: str) -> object:
    """Reads JSON, JSON Lines or CSV. A column of CSV becomes the key "PLACE NAME"."""
    if output.startswith("{"):
        try:
            return json.loads(output)
        except ValueError:
            return [json.loads(line) for line in output.splitlines()]
    columns = zip(*csv.reader(io.StringIO(output)), strict=True)
    return {
        f"{place} {name}": [number_or_text(cell) for cell in cells]
        for place, (name, *cells) in enumerate(columns, 1)
    }


def keys_of(value: object) -> object:
    """Keeps the keys. A list becomes an object with the keys of all its rows."""
    if isinstance(value, dict):
        return {key: keys_of(item) for key, item in value.items()}
    if not isinstance(value, list):
        return ANYTHING
    rows = [row for row in value if isinstance(row, dict)]
    keys: dict[str, object] = {}
    for row in rows:
        for key, item in row.items():
            if keys.get(f"[].{key}") in (None, ANYTHING, {}):
                keys[f"[].{key}"] = keys_of(item)
    return keys


def values_of(value: object) -> object:
    """Keeps all but wording. Of a long list, it keeps the first rows and their number."""
    if isinstance(value, dict):
        return {
            key: keys_of(item) if key.split()[-1] in WORDING else values_of(item)
            for key, item in value.items()
        }
    if not isinstance(value, list):
        return value
    rest = [f"<{len(value)} in all>"] if len(value) > ROWS_KEPT else []
    return [values_of(row) for row in value[:ROWS_KEPT]] + rest


def answer_of(promise: str, outcome: subprocess.CompletedProcess[str]) -> dict[str, object]:
    answer: dict[str, object] = {"status": outcome.returncode}
    if promise == "keys":
        answer["output"] = keys_of(parse(outcome.stdout))
    elif promise == "values":
        answer["output"] = values_of(parse(outcome.stdout))
    elif promise == "lines":
        answer["output"] = outcome.stdout.splitlines()
    elif promise != "status":
        raise ValueError(f"unknown promise '{promise}'")
    return answer


def differences(then: object, now: object, place: str = "") -> Iterator[str]:
    """Says where `now` lacks or changes something of `then`. It may have more keys."""
    if then == ANYTHING:
        return
    if isinstance(then, dict) and isinstance(now, dict):
        for key, item in then.items():
            if key in now:
                yield from differences(item, now[key], f"{place}/{key}")
            else:
                yield f"{place}/{key} is gone"
    elif isinstance(then, list) and isinstance(now, list):
        if len(then) != len(now):
            yield f"{place} had {len(then)} items, and has {len(now)}"
        for index, (old, new) in enumerate(zip(then, now, strict=False)):
            yield from differences(old, new, f"{place}/{index}")
    elif not same(then, now):
        yield f"{place} was {json.dumps(then)}, and is {json.dumps(now)}"


def same(then: object, now: object) -> bool:
    if isinstance(then, float) and isinstance(now, int | float):
        return math.isclose(then, now, rel_tol=1e-9)  # The order of a sum may change.
    return type(then) is type(now) and then == now
