#!/usr/bin/env python3
"""Compares `pmukit ibs layout` with pahole, for each struct, class and union of a binary.

Usage: compare_with_pahole.py BINARY CAPTURE
pahole leaves out namespaces, so many of C++'s types are not found.
"""

import json
import re
import subprocess
import sys
from collections import Counter, defaultdict

# The start and width in bits of each member that is not inherited, and the size if it is shown.
Layout = tuple[list[tuple[int, int]], int | None]

TYPE = re.compile(r"^(?:struct|class|union) (\w+) [^\n]*?{\n(.*?)^}", re.MULTILINE | re.DOTALL)
MEMBER = re.compile(
    r"^\t(?!static |/\*)\S.*?(?::(\d+))?; +/\* +(\d+)(?:: *(\d+))? +(\d+) \*/", re.MULTILINE
)


def layouts_of_pahole(binary: str) -> dict[str, list[Layout]]:
    text = subprocess.check_output(["pahole", binary], text=True, stderr=subprocess.DEVNULL)
    layouts = defaultdict(list)
    for name, body in TYPE.findall(text):
        members = [
            (8 * int(offset) + int(bit or 0), int(bits or 8 * int(size)))
            for bits, offset, bit, size in MEMBER.findall(body)
        ]
        total = re.search(r"^\t/\* size: (\d+)", body, re.MULTILINE)
        layouts[name].append((members, int(total[1]) if total else None))
    return layouts


def own_layouts(capture: str, name: str) -> list[Layout]:
    command = ["pmukit", "ibs", "layout", capture, "--type", name, "--format", "json"]
    result = subprocess.run(command, capture_output=True, check=False)
    return [
        (
            [
                (8 * one["offset"] + (one["bit_offset"] or 0), one["bit_size"] or 8 * one["size"])
                for one in layout["members"]
                if one["base"] is None
            ],
            layout["size"],
        )
        for layout in (json.loads(result.stdout)["types"] if result.returncode == 0 else [])
    ]


def main(binary: str, capture: str) -> None:
    counts: Counter[str] = Counter()
    for name, theirs in layouts_of_pahole(binary).items():
        ours = own_layouts(capture, name)
        if not ours:
            counts["not found"] += 1
        elif any((members, size) in theirs or (members, None) in theirs for members, size in ours):
            counts["equal"] += 1
        else:
            counts["different"] += 1
            print(f"{name}: ours {ours}, pahole's {theirs}")
    print(", ".join(f"{counts[key]} {key}" for key in ("equal", "different", "not found")))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(sys.argv[1], sys.argv[2])
