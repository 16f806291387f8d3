"""Times every command on a small input, and on a large one if its input can grow."""

import json
import shutil
import subprocess
from pathlib import Path

import inputs
from timing import Row, table

# What the examples in --help call their files.
EXAMPLE_FILES = {
    "perf.data": "synthetic-zen4.data",
    "before.data": "synthetic-zen4.data",
    "perf-4100.map": "perf-4100.map",
    "aie_runtime_control0.asm": "aie_runtime_control0.asm",
    "result.json": "synthetic-result.json",
    "later.json": "synthetic-result.json",
    "trace.txt": "synthetic-aie-buffer.txt",
    "aie.mlir": "traced-design.mlir",
}
# In place of the examples that need a program, a shell or an end.
OTHER_EXAMPLES = {
    "ibs record": Row(
        "pmukit ibs record --software-clock -o recorded -- true",
        "perf record -e cpu-clock -o recorded -- true",
        3,
    ),
    "ibs race": Row("pmukit ibs race --runs 4 true true", "true", 1),
    "ibs diff": Row("pmukit ibs diff before.data perf.data", "true"),
    # These exit with 1 on a machine without the hardware.
    "ibs probe": Row("sh -c 'pmukit ibs probe; true'", "true"),
    "ebb probe": Row("sh -c 'pmukit ebb probe; true'", "true"),
    "ibs view": Row("pmukit ibs view --no-browser perf.data &", "true"),
}


def small() -> None:
    """The example in each command's --help, beside a program that does nothing."""
    examples = inputs.linked("examples", inputs.ROOT / "examples")
    for name, original in EXAMPLE_FILES.items():
        shutil.copyfile(Path(examples, original), name)
    lines = subprocess.check_output(["pmukit", "--help"], text=True).split("Examples:")[1]
    rows = [
        OTHER_EXAMPLES.get(" ".join(line.split()[1:3]), Row(line.strip(), "true", 11))
        for line in lines.strip().splitlines()
    ]
    table([Row("pmukit --version", "true", 51), *rows])


def reading(command: str, *files: str, rounds: int = 3) -> Row:
    """Beside reading its files once."""
    return Row(f"pmukit {command} {' '.join(files)}", f"cat {' '.join(files)}", rounds)


def large_captures() -> list[Row]:
    real = inputs.recording()
    traced = inputs.linked(
        "leveldb.data", inputs.made_by("make_workloads.sh", "PMUKIT_WORKLOADS") / "leveldb.data"
    )
    program = inputs.synthetic("1M-program", 10**6, "program")
    heap = inputs.clocked("heap.clock", 100_000, "--heap")
    report = "ibs report --view samples"
    perf = "perf report --stdio --no-children -g none -s sym -i"
    rows = [reading(f"ibs {command}", real) for command in ("info", "report", "annotate")]
    for options in ("--by line", "--by address", "--children", "--format json", "--format csv"):
        rows.append(reading(f"{report} {options}", real))
    rows += [reading(f"ibs export --format {one}", real) for one in ("jsonl", "pprof", "parquet")]
    rows.append(reading("ibs diff", real, real))
    rows.append(Row(f"pmukit ibs view --no-browser {real} &", f"cat {real}", 3))
    for command in ("report", "layout", "annotate", "advise", "report --html page.html"):
        rows.append(reading(f"ibs {command}", traced))
    rows.append(reading("ibs diff --by member", traced, traced))
    rows.append(reading("ibs export --data", traced))
    rows += [reading(f"ibs report --view {one}", program) for one in ("tlb", "branches", "sharing")]
    rows.append(reading("ibs report --view memory --by allocation", heap))
    for name, option in (("compressed", "-z"), ("directory", "--threads")):
        rows.append(Row(f"pmukit {report} {inputs.recording(name, option)}", f"{perf} {name}", 3))
    piped = inputs.synthetic("1M-pipe", 10**6, "program", "pipe")
    rows.append(Row(f"sh -c 'cat {piped} | pmukit ibs report -'", f"cat {piped}", 3))
    hosts = [inputs.synthetic(f"host{i}", 10**4 + i, "program") for i in range(100)]
    rows.append(Row(f"pmukit ibs report {' '.join(hosts)}", f"pmukit ibs report {program}", 3))
    return rows


def large_others() -> list[Row]:
    size = 16 << 20
    spu = inputs.repeated("spu.txt", b"0x0100010001000100 0x0200020002000200\n" * 1000, size)
    jobs = (f"START_JOB {i}\nSAVE_TIMESTAMPS {i}\nNOP\nEND_JOB\n" for i in range(20_000))
    Path("long.asm").write_text(".target aie2ps\n.partition 2column\n" + "".join(jobs))
    script = "aie ct --metric-set peak_read_bandwidth --columns 2"
    asm = str(inputs.ROOT / "examples/aie_runtime_control0.asm")
    inputs.made("long.ct", "pmukit", *script.split(), "long.asm", "-o", "long.ct")
    inputs.made("short.ct", "pmukit", *script.split(), asm, "-o", "short.ct")
    run = json.dumps(json.loads((inputs.ROOT / "examples/synthetic-result.json").read_text()))
    with Path("runs.json").open("w") as runs:
        runs.writelines(f'{"," if i else "{"}"{i}": {run}' for i in range(size // len(run)))
        runs.write("}")
    trace = inputs.aie_trace()
    catalog = inputs.linked("catalog", inputs.needed(inputs.CELL_CATALOG))
    listed = subprocess.check_output(["pmukit", "cell", "events", "--format=json"])
    events = " ".join(str(one["number"]) for one in json.loads(listed)["events"])
    return [
        reading(script, "long.asm"),
        reading("aie explain", "long.ct"),
        reading("aie check", "long.ct"),
        reading("aie report --ct short.ct", "runs.json"),
        reading("aie compare --ct short.ct", "runs.json", "runs.json"),
        reading("aie trace", trace),
        reading("aie trace --html page.html", trace),
        reading("aie trace-export", trace),
        reading("cell spu-trace", spu),
        Row(f"sh -c 'pmukit cell lint {catalog}; true'", f"cat {catalog}/events"),
        Row(f"pmukit cell plan {events}", "true"),
    ]


def large() -> None:
    table(large_captures() + large_others())
