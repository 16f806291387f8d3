"""Makes the benchmarks' inputs in the working folder, unless they are there. Each gives a name."""

import json
import os
import struct
import subprocess
import sys
from pathlib import Path

ROOT = Path(os.environ["BUILD_WORKSPACE_DIRECTORY"])
CORPUS = Path(os.environ.get("PMUKIT_CORPUS", ROOT / "../shared/data"))
TOOLS = CORPUS / "../tools"
CELL_CATALOG = CORPUS / "cell/oprofile-0.9.9/ppc64/cell-be"


class NotRunError(Exception):
    """A table lacks what it needs."""


def needed(path: Path) -> Path:
    if not path.exists():
        raise NotRunError(f"Not run, for lack of the corpus's {path.name}.")
    return path


def made(name: str, *command: str | Path) -> str:
    if not Path(name).exists():
        subprocess.run(command, stdout=sys.stderr, check=True)
        os.sync()
    return name


def recording(name: str = "real", *options: str) -> str:
    """Of a compiler, Python and Node, with call chains."""
    return made(name, needed(TOOLS / "record_real.sh"), name, *options)


def synthetic(name: str, samples: int, *words: str) -> str:
    """Of Zen 4. A shell writes it, since what this process holds counts in its children's peaks."""
    return made(name, "bash", "-c", 'make_capture "${@:2}" >"$1"', "-", name, str(samples), *words)


def with_addresses() -> str:
    generator = needed(TOOLS / "make_ibs_capture.py")
    return made("1M-mem", sys.executable, generator, "--mem", "-n", str(10**6), "1M-mem")


def made_by(script: str, variable: str) -> Path:
    """The folder that the corpus's script fills, unless the variable names one that it filled."""
    if variable in os.environ:
        return ROOT / os.environ[variable]
    return Path(made(Path(script).stem, needed(TOOLS / script), Path(script).stem)).resolve()


def linked(name: str, target: Path) -> str:
    Path(name).unlink(missing_ok=True)
    Path(name).symlink_to(target)
    return name


def large_binary() -> str:
    """Synthetic samples on ceph-osd, which is unpacked from Debian's packages."""
    folder = made_by("large_binary.py", "PMUKIT_LARGE_BINARY")
    linked("addresses", folder / "addresses.txt")
    return linked("large", folder / "large.data")


def program_of(capture: str) -> str:
    """The binary with most of its samples, under a short name that leaves its folder as it is."""
    report = ["pmukit", "ibs", "report", capture, "--by=binary", "--view=samples", "--format=json"]
    path = Path(json.loads(subprocess.check_output(report))["groups"][0]["binary"])
    return f"{linked('bin', path.parent)}/{path.name}"


def flights() -> str:
    return made("flights", "g++", "-O2", "-g", ROOT / "examples/flights.cc", "-o", "flights")


def clocked(name: str, period: int, *options: str) -> str:
    """A clock's recording of the tutorial's program."""
    record = ["pmukit", "ibs", "record", "--software-clock", "-c", str(period), *options]
    return made(name, *record, "-o", name, "--", f"./{flights()}", "50000000")


def aie_trace() -> str:
    """A public trace from real hardware, repeated to 32 MiB."""
    text = needed(CORPUS / "aie/trace/mlir_aie_trace_test1.txt").read_text()
    words = [int(word, 16) for word in text.split()]
    while words[-1] == 0:
        words.pop()
    return repeated("trace", struct.pack(f"<{len(words)}I", *words), 32 << 20)


def repeated(name: str, piece: bytes, size: int) -> str:
    with Path(name).open("wb") as file:
        file.writelines(piece for _ in range(size // len(piece)))
    return name


def samples_in(capture: str) -> int:
    command = ["pmukit", "ibs", "info", capture, "--format=json"]
    return int(json.loads(subprocess.check_output(command, stderr=subprocess.DEVNULL))["samples"])


def describe(*captures: str) -> None:
    sizes = (
        f"`{one}` has {samples_in(one):,} samples in {Path(one).stat().st_size / 1e6:.0f} MB"
        for one in captures
    )
    print(f"{'; '.join(sizes)}.\n")
