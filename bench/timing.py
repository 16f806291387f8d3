"""Times whole processes beside their peers, and prints the rows of tables."""

import os
import shlex
import signal
import subprocess
import sys
import time
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from statistics import median

HEADINGS = "| Command | Takes | Beside | Which takes | Ratio | Aim |\n|---|---|---|---|---|---|"
FLOORS = ("touch_records", "cat", "true")

missed: list[str] = []


@dataclass(frozen=True)
class Row:
    ours: str
    peer: str
    rounds: int = 5
    aim: float | None = None  # The least ratio of the peer's time to ours.
    most_memory: float | None = None  # As a share of the peer's.


def run(command: str) -> tuple[float, float]:
    """Milliseconds, and the peak of resident MB, mapped input included. It may end in <FILE.

    A server, whose command ends in &, is timed until it has printed its address.
    """
    words = shlex.split(command.removesuffix("&"))
    serves = command.endswith("&")
    with ExitStack() as files:
        source = words.pop()[1:] if words[-1].startswith("<") else os.devnull
        stdin = files.enter_context(Path(source).open("rb"))
        start = time.perf_counter()
        output = subprocess.PIPE if serves else subprocess.DEVNULL
        child = subprocess.Popen(words, stdin=stdin, stdout=output, stderr=subprocess.DEVNULL)
        has_served = child.stdout is not None and b"http" in child.stdout.readline()
        if has_served:
            os.kill(child.pid, signal.SIGKILL)
        _, status, usage = os.wait4(child.pid, 0)
    if status != 0 and not has_served:
        sys.exit(f"This failed; run it in {Path.cwd()} to see why: {command}")
    return 1000 * (time.perf_counter() - start), usage.ru_maxrss * 1024 / 1e6


def in_words(ratio: float, peer: str) -> str:
    if peer.split()[0] in FLOORS:
        return f"{1 / ratio:.1f} times the floor"
    if ratio < 1:
        return f"{1 / ratio:.2f} times as long"
    return f"{ratio:.{2 if ratio < 3 else 1 if ratio < 20 else 0}f} times faster"


def shown(command: str) -> str:
    text = command.removeprefix("pmukit ")
    text = text if len(text) <= 100 else text[:60].rsplit(" ", 1)[0] + " ..."
    return "`" + text.replace("|", "\\|") + "`"


def compare(row: Row) -> None:
    """The two run in turn, so that a machine whose speed drifts treats them alike."""
    turns = [(run(row.ours), run(row.peer)) for _ in range(row.rounds)]
    ratio = median(theirs[0] / own[0] for own, theirs in turns)
    times = [median(one[0] for one in side) for side in zip(*turns, strict=True)]
    peaks = [max(one[1] for one in side) for side in zip(*turns, strict=True)]
    own, theirs = (
        f"{taken:.{0 if taken >= 10 else 1}f} ms, {peak:.0f} MB"
        for taken, peak in zip(times, peaks, strict=True)
    )
    aim = ""
    if row.aim is not None:
        aim = f"{row.aim:g} times faster" if row.aim >= 1 else f"{1 / row.aim:g} times as long"
        is_met = ratio >= row.aim
        if row.most_memory is not None:
            aim += f", in {row.most_memory:.0%} of the memory"
            is_met &= peaks[0] <= row.most_memory * peaks[1]
        aim = judged(row.ours, aim, is_met)
    cells = (shown(row.ours), own, shown(row.peer), theirs, in_words(ratio, row.peer), aim)
    print(f"| {' | '.join(cells)} |", flush=True)


def judged(what: str, aim: str, is_met: bool) -> str:
    if not is_met:
        missed.append(f"{what}: {aim}")
    return aim if is_met else f"{aim}: missed"


def table(rows: list[Row]) -> None:
    print(HEADINGS)
    for row in rows:
        compare(row)
