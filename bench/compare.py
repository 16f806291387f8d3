#!/usr/bin/env python3
"""Times commands in turn, so that a machine whose speed drifts treats them alike.

Usage: compare.py ROUNDS COMMAND...
"""

import shlex
import subprocess
import sys
import time
from statistics import median


def seconds(command: str) -> float:
    start = time.perf_counter()
    subprocess.run(shlex.split(command), stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    commands = sys.argv[2:]
    rounds = [[seconds(command) for command in commands] for _ in range(int(sys.argv[1]))]
    print("median ms   fastest   slowest  to first  command")
    for index, command in enumerate(commands):
        times = [1000 * row[index] for row in rounds]
        ratio = median(row[index] / row[0] for row in rounds)
        print(f"{median(times):9.1f} {min(times):9.1f} {max(times):9.1f} {ratio:9.2f}  {command}")


if __name__ == "__main__":
    main()
