#!/usr/bin/env python3
"""Writes compile_commands.json, for clangd and other editors' tools. Build what you edit first."""

import json

from compile_actions import ROOT, compile_actions


def main() -> None:
    entries = [
        {"directory": str(action.folder), "file": action.source, "arguments": action.arguments}
        for action in compile_actions()
    ]
    (ROOT / "compile_commands.json").write_text(json.dumps(entries, indent=1) + "\n")


if __name__ == "__main__":
    main()
