#!/usr/bin/env python3
"""Check that LDtk's rules give the tiles that LDtk stored: check_rules.py TILEWRIGHT SHARED.

Each level of each project in the corpus is drawn as stored, and from a copy without its auto tiles with `--run-rules`.
Exits 1 if a project of version 1.5 differs. For older ones it says how much does.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image


def emptied(source: Path, scratch: Path) -> tuple[Path, int]:
    """A copy of a project with all levels inside it and no auto tiles, and the number of tiles that it had."""
    count = 0

    def change(node: dict[str, Any]) -> dict[str, Any]:
        nonlocal count
        count += len(node.get("autoLayerTiles") or [])
        if "layerInstances" in node and (external := node.get("externalRelPath")):
            return {**read(source.parent / external), "externalRelPath": None}
        paths = {key: str(source.parent.resolve() / node[key]) for key in ("relPath", "bgRelPath") if node.get(key)}
        cleared: dict[str, object] = {
            key: value for key, value in (("autoLayerTiles", []), ("externalLevels", False)) if key in node
        }
        return {**node, **paths, **cleared}

    def read(path: Path) -> dict[str, Any]:
        return dict(json.loads(path.read_text(encoding="utf-8-sig"), object_hook=change))

    copy = scratch / "emptied.ldtk"
    copy.write_text(json.dumps(read(source)))
    return copy, count


def differing_pixels(tilewright: str, source: Path, copy: Path) -> int:
    def run(*arguments: str | Path) -> str:
        return subprocess.run([tilewright, *arguments], check=True, capture_output=True, text=True).stdout

    def picture(project: Path, *options: str) -> NDArray[np.int_]:
        run("render", project, "-o", copy.with_suffix(".png"), "--backend", "cpu", *options)
        return np.asarray(Image.open(copy.with_suffix(".png")).convert("RGBA"), dtype=int)

    count = 0
    for level in json.loads(run("info", source, "--json"))["levels"]:
        options = ["--level", level["name"], *(["--world", level["world"]] if level["world"] else [])]
        difference = picture(source, *options) - picture(copy, "--run-rules", *options)
        count += int(difference.any(axis=2).sum())
    return count


def main() -> int:
    tilewright, shared = sys.argv[1:]
    corpus, matched, failed = Path(shared, "corpus"), [], 0
    with tempfile.TemporaryDirectory() as scratch:
        for source in sorted(corpus.rglob("*.ldtk")):
            version = json.loads(source.read_text(encoding="utf-8-sig"))["jsonVersion"]
            copy, tiles = emptied(source, Path(scratch))
            if not tiles:
                continue
            if wrong := differing_pixels(tilewright, source, copy):
                print(f"{source.relative_to(corpus)} ({version}): {wrong} pixels differ", flush=True)
                failed += version.startswith("1.5")
            else:
                matched.append(tiles)
    print(f"rules give all {sum(matched)} stored tiles of {len(matched)} projects; {failed} of version 1.5 differ")
    return 1 if failed or not matched else 0


if __name__ == "__main__":
    sys.exit(main())
