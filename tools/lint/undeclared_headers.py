#!/usr/bin/env python3
"""Fails if a source took a dependency's header from the system.

Such a source lacks an entry in `deps`, and builds only where that package is installed.
"""

import re
import sys

from compile_actions import compile_actions

SYSTEM_COPY = re.compile(
    r"/usr/(local/)?include/"
    r"(absl|benchmark|CLI|gmock|gtest|httplib|libdeflate|libiberty|nlohmann|protozero|rapidjson"
    r"|re2|zstd|Zy)"
)


def main() -> int:
    actions = compile_actions()
    failures = 0
    for action in actions:
        header = next(filter(SYSTEM_COPY.match, action.inputs()), None)
        if header:
            print(f"{action.source}: reads {header}; add the library to its deps")
            failures += 1
    print(f"{len(actions)} sources checked, {failures} with undeclared headers")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
