#!/usr/bin/env python3
"""Usage: clicks.py PMUKIT-IBS CAPTURE...

Times the clicks of `ibs view` on each capture, and prints a table. A click's time runs from its
request to the last byte of its page. Each is asked for the first time, so none is a page that the
server has kept. It fails if the median of a kind of click is over 300 ms.
"""

import html
import http.client
import json
import re
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from urllib.parse import urlencode, urlsplit

ROUNDS = 5
MOST_MILLISECONDS = 300


def get(address: str, path: str) -> tuple[float, str]:
    """Milliseconds, and the answer."""
    parts = urlsplit(address)
    start = time.perf_counter()
    connection = http.client.HTTPConnection(parts.netloc)
    connection.request("GET", parts.path + path)
    answer = connection.getresponse()
    body = answer.read()
    taken = 1000 * (time.perf_counter() - start)
    if answer.status != http.HTTPStatus.OK:
        sys.exit(f"{path}: status {answer.status}")
    return taken, body.decode()


def clicks_on(page: str) -> dict[str, list[str]]:
    """By kind: the first links of the page, which lead to most samples, and long drags."""
    links = [html.unescape(link) for link in re.findall(r'href="(\?[^"#]*)', page)]

    def links_to(option: str) -> list[str]:
        return [one for one in dict.fromkeys(links) if one.startswith(f"?{option}=")][:ROUNDS]

    data = re.findall(r"<script id=time-bars-data[^>]*>(.*?)</script>", page, re.DOTALL)[0]
    chart = json.loads(data)["charts"][0]
    seconds = chart["width"] * len(chart["values"]) / 1e9

    def drags(share: float) -> list[str]:
        starts = [seconds * (1 - share) * i / ROUNDS for i in range(ROUNDS)]
        times = [f"+{start:.9f},+{start + share * seconds:.9f}" for start in starts]
        return ["?" + urlencode({"time": one}) for one in times]

    functions = links_to("symbol")
    return {
        "A drag over 95% of the time": drags(0.95),
        "A drag over a tenth of it": drags(0.1),
        "A thread": links_to("tid"),
        "A function": functions,
        "A function and all that it calls": [
            one.replace("symbol", "on-stack", 1) for one in functions
        ],
        "A type": links_to("type"),
        "A level": links_to("level"),
        "An allocation": links_to("allocation"),
        "A search of the flame graph": [f"search?find={word}" for word in ("fault", "alloc", "e")],
    }


def measure(command: str, capture: str) -> bool:
    """Whether every kind of click was quick enough."""
    start = time.perf_counter()
    words = [command, "view", capture, "--no-browser"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            assert server.stdout
            address = server.stdout.readline().decode().strip() or sys.exit(f"Failed: {words}")
            page = get(address, "")[1]
            seconds = time.perf_counter() - start
            times = {
                kind: [get(address, link)[0] for link in links]
                for kind, links in clicks_on(page).items()
                if links
            }
            peak = re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{server.pid}/status").read_text())[0]
        finally:
            server.terminate()
    samples = int(re.findall(r"Samples</span> <b>(\d+)", page)[0])
    print(f"`{Path(capture).name}` has {samples:,} samples.", end=" ")
    print(
        f"Its first page takes {seconds:.1f} s, and the server {int(peak) * 1024 / 1e6:.0f} MB.\n"
    )
    print("| Click | Median | Longest |\n|---|---|---|")
    for kind, some in times.items():
        print(f"| {kind} | {median(some):.0f} ms | {max(some):.0f} ms |")
    print(flush=True)
    return all(median(some) <= MOST_MILLISECONDS for some in times.values())


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    results = [measure(sys.argv[1], capture) for capture in sys.argv[2:]]
    if not all(results):
        sys.exit(f"Some clicks take over {MOST_MILLISECONDS} ms.")


if __name__ == "__main__":
    main()
