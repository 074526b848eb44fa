#!/usr/bin/env python3
"""Check that Tiled draws exports as we draw their sources: check_export.py TILEWRIGHT SHARED WORLD EXPORTS.

SHARED has the corpus, and WORLD is what its tools/make_world.py wrote. Each case is exported as XML and as JSON into the
folder EXPORTS, which is emptied first. Both are drawn by `tmxrasterizer`, or by the one that TMXRASTERIZER names, and by
the command. Exits 1 if any picture differs.
"""

import json
import math
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from check_reference import SHADOW, Checker
from check_tiled import Pixels, difference, grows_canvas, premultiplied, run

# Of 255, in a premultiplied channel. A baked tile is rounded to 8 bits, and so is each layer that Qt blends.
TOLERANCE = 3
DEMO_CELLS = "-24492,22337,120,68cells"
AROUND_DEMO_CELLS = "-24500,22330,140,90cells"


@dataclass
class Case:
    name: str
    source: Path | str
    options: tuple[str, ...] = ()
    """Those that `export` and `render` share."""
    times_ms: tuple[int, ...] = (0,)
    may_be_empty: bool = False
    stand_in: Path | None = None
    """What is drawn in place of the source."""


def generated_cases(tilewright: Path, world: Path, scratch: Path) -> Iterator[Case]:
    for cells in "0,0,200,150", "7531,5001,149,119":
        yield Case(f"the world at {cells}", world / "world.toml", ("--region", f"{cells}cells"))
    # A part that is imported has no sprites.
    land = scratch / "demo.tilewright"
    run(tilewright, "import", "demo", "--region", AROUND_DEMO_CELLS, "-o", land)
    yield Case("the demo", "demo", ("--region", DEMO_CELLS), (0, 430, 2990), stand_in=land)


def dual_grid_cases(checker: Checker) -> Iterator[Case]:
    """They share one file of cells, so each must be checked before the next is made."""
    folder = checker.shared / "corpus/dualgrid"
    grass, dirt, sand = (f"image = '{folder}/jess-godot/Assets/Demo{it}Tiles.png'" for it in ("Grass", "Dirt", "Sand"))
    terrains = [f"{grass}\npriority = 9\n{SHADOW}", dirt, f"{sand}\n{SHADOW}"]
    yield Case("an artist's sheets", checker.random_map("artist", 16, (70, 40), terrains))
    for name, side in ("sand", 32), ("standard", 64):
        terrain = f"image = '{folder}/tilemapdual/assets/tileset_{name}.png'"
        yield Case(f"tileset_{name}", checker.random_map(name, side, (20, 12), [terrain]))
    isometric = checker.random_map("iso", 1, (12, 9), [f"image = '{folder}/tilemapdual/assets/tileset_iso.png'"])
    isometric.write_text(
        isometric.read_text().replace("tile_size = 1", 'tile_size = [64, 32]\ngrid = { kind = "isometric" }')
    )
    yield Case("tileset_iso", isometric)


def ldtk_cases(tilewright: Path, corpus: Path) -> Iterator[Case]:
    for project in sorted(corpus.glob("ldtk/**/*.ldtk")):
        info = subprocess.run([tilewright, "info", project, "--json"], check=True, capture_output=True).stdout
        for level in json.loads(info)["levels"]:
            options = ("--world", level["world"], "--level", level["name"])
            yield Case(f"{project.relative_to(corpus)}, {level['name']}", project, options, may_be_empty=True)


def layers_in(group: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for layer in group["layers"]:
        yield from layers_in(layer) if layer["type"] == "group" else [layer]


def on_canvas(picture: Pixels, corner: list[int], canvas: Pixels) -> Pixels:
    """An LDtk level may end inside its last cells, and Tiled's canvas grows with the offsets of layers."""
    room = np.array(canvas.shape[:2]) - picture.shape[:2] - corner
    return np.pad(picture, [*zip(corner, np.maximum(room, 0), strict=True), (0, 0)])


def faults(case: Case, tilewright: Path, rasterizer: str, grows: bool, folder: Path) -> Iterator[str]:
    def ours(source: Path | str, time_ms: int, *options: str) -> Pixels:
        drawing = ["--backend", "cpu", "--background", "none", "--time", str(time_ms)]
        run(tilewright, "render", source, "-o", folder / "ours.png", *drawing, *options)
        return premultiplied(folder / "ours.png")

    exports = [folder / "map.tmx", folder / "map.tmj"]
    for export in exports:
        run(tilewright, "export", case.source, "-o", export, *case.options)
    layers = list(layers_in(json.loads(exports[1].read_text())))
    # Tiled outlines the objects that have no tile, which a game does not.
    shapes = [it for it in layers if it["type"] == "objectgroup" and not any("gid" in one for one in it["objects"])]
    hidden = [word for it in shapes for word in ("--hide-layer", it["name"])]
    moved = [it for it in layers if it["type"] == "tilelayer" or not grows]
    corner = [math.ceil(max([0, *(-it.get(key, 0) for it in moved)])) for key in ("offsety", "offsetx")]

    for time_ms in case.times_ms:
        source = ours(case.stand_in or case.source, time_ms, *case.options)
        if not (source.any() or case.may_be_empty):
            yield "the source draws nothing"
        for export in exports:
            run(
                rasterizer,
                "--no-smoothing",
                "--advance-animations",
                str(time_ms),
                *hidden,
                export,
                folder / "theirs.png",
            )
            pictures = {
                "Tiled": premultiplied(folder / "theirs.png"),
                "our loader": ours(export, time_ms, "--strict", *["--grow-canvas"] * grows),
            }
            for reader, picture in pictures.items():
                if fault := difference(on_canvas(source, corner, picture), picture, TOLERANCE):
                    yield f"{export.suffix} at {time_ms} ms in {reader}: {fault}"


def main() -> int:
    if len(sys.argv) != 5:
        sys.exit(__doc__)
    tilewright, shared, world, exports = (Path(path).resolve() for path in sys.argv[1:])
    rasterizer = os.environ.get("TMXRASTERIZER", "tmxrasterizer")
    grows, outcomes = grows_canvas(rasterizer), list[bool]()
    shutil.rmtree(exports, ignore_errors=True)
    with tempfile.TemporaryDirectory() as scratch:
        checker = Checker(tilewright, shared, world, Path(scratch))
        generated = generated_cases(tilewright, world, Path(scratch))
        for cases in generated, dual_grid_cases(checker), ldtk_cases(tilewright, shared / "corpus"):
            for case in cases:
                folder = exports / str(len(outcomes))
                folder.mkdir(parents=True)
                try:
                    found = list(faults(case, tilewright, rasterizer, grows, folder))
                except subprocess.CalledProcessError as error:
                    found = [str(error.stderr).strip()]
                for fault in found:
                    print(f"{case.name} ({folder}): {fault}", flush=True)
                outcomes.append(not found)
    print(f"{sum(outcomes)} exports draw as their sources do, and {outcomes.count(False)} do not")
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
