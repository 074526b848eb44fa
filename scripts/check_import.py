#!/usr/bin/env python3
"""Check that every map of the corpus draws the same after `import`: check_import.py TILEWRIGHT SHARED.

Each is drawn whole, and as each of its rows in the corpus's table asks. Exits 1 if any picture differs, or
what `info` says of its layers, objects, tilesets and levels.
"""

import csv
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

NOTES = {"time_ms": "--time", "level": "--level", "layer": "--show-layer"}
Options = tuple[str, ...]


def views(corpus: Path) -> dict[str, set[Options]]:
    """The options with which each map is drawn."""
    found: dict[str, set[Options]] = {}
    with (corpus / "cases.tsv").open() as table:
        for case in csv.DictReader(table, delimiter="\t"):
            if case["map"].startswith(("tiled/", "ldtk/")):
                whole = ("--scale", "0.125") if "large" in case["features"].split(",") else ()
                options: Options = whole
                for note, flag in NOTES.items():
                    if value := re.search(rf"\b{note}=([^;]+)", case["notes"]):
                        options += (flag, value[1])
                found.setdefault(case["map"], set()).update([whole, options])
    return found


def lasting(facts: dict[str, object]) -> dict[str, object]:
    return {
        key: value for key, value in facts.items() if key not in ("cell_bytes", "files", "outside_files", "warnings")
    }


def fault(tilewright: str, original: Path, all_options: set[Options], scratch: Path) -> str | None:
    def run(*arguments: str | Path) -> str:
        return subprocess.run([tilewright, *arguments], check=True, capture_output=True, text=True).stdout

    def facts(source: Path) -> object:
        return json.loads(run("info", source, "--json"), object_hook=lasting)

    def picture(source: Path, options: Options) -> bytes:
        run("render", source, "-o", scratch / "out.png", "--backend", "cpu", *options)
        return (scratch / "out.png").read_bytes()

    imported = scratch / "imported.tilewright"
    try:
        run("import", original, "-o", imported, "--force")
        if facts(original) != facts(imported):
            return "`info` differs"
        for options in sorted(all_options):
            if picture(original, options) != picture(imported, options):
                return f"the pictures differ with the options [{' '.join(options)}]"
    except subprocess.CalledProcessError as error:
        return str(error.stderr).strip()
    return None


def main() -> int:
    tilewright, shared = sys.argv[1:]
    corpus = Path(shared, "corpus")
    maps, failed = views(corpus), 0
    with tempfile.TemporaryDirectory() as scratch:
        for name, all_options in maps.items():
            if message := fault(tilewright, corpus / name, all_options, Path(scratch)):
                print(f"{name}: {message}", flush=True)
                failed += 1
    print(f"{len(maps) - failed} maps draw the same after import, and {failed} do not")
    return 1 if failed or not maps else 0


if __name__ == "__main__":
    sys.exit(main())
