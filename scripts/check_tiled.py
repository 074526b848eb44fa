#!/usr/bin/env python3
"""Compare small Tiled maps with Tiled's own pictures: check_tiled.py TILEWRIGHT [TMXRASTERIZER].

TMXRASTERIZER defaults to the environment variable of that name, and else to `tmxrasterizer`. The cases named
"grown canvas" need Tiled 1.9 or later, and are skipped on older ones. Exits 1 if any picture differs.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Pixels = NDArray[np.int16]
Size = tuple[int, int]
SHEET_TILES = 4
KEY_COLOR = (255, 0, 255)


@dataclass
class Case:
    name: str
    text: str
    """The file that is drawn. `sheet.png` lies beside it."""
    file: str = "map.tmx"
    tile: Size = (8, 8)
    others: dict[str, str] = field(default_factory=dict)
    time_ms: int = 0
    needs_grown_canvas: bool = False


def tmx(content: str, size: Size = (4, 3), cell: Size = (8, 8), grid: str = "orthogonal", more: str = "") -> str:
    sizes = f'width="{size[0]}" height="{size[1]}" tilewidth="{cell[0]}" tileheight="{cell[1]}"'
    return f'<map orientation="{grid}" {sizes} {more}>{content}</map>'


def tmj(layer: dict[str, object]) -> str:
    tileset = {"firstgid": 1, "name": "s", "tilewidth": 8, "tileheight": 8, "image": "sheet.png"}
    sizes = {"width": 4, "height": 3, "tilewidth": 8, "tileheight": 8}
    layers = [{"visible": True, "opacity": 1, **layer}]
    return json.dumps({"orientation": "orthogonal", **sizes, "tilesets": [tileset], "layers": layers})


def sheet(tile: Size = (8, 8), inside: str = "") -> str:
    sizes = f'tilewidth="{tile[0]}" tileheight="{tile[1]}"'
    return f'<tileset firstgid="1" name="s" {sizes}><image source="sheet.png"/>{inside}</tileset>'


def cells(size: Size) -> str:
    return ",".join(str(at % SHEET_TILES + 1) for at in range(size[0] * size[1]))


def layer(size: Size = (4, 3), more: str = "", data: str = "") -> str:
    return (
        f'<layer width="{size[0]}" height="{size[1]}" {more}><data encoding="csv">{data or cells(size)}</data></layer>'
    )


def image_layer(more: str) -> str:
    return f'<imagelayer {more}><image source="sheet.png"/></imagelayer>'


def isometric_cases() -> Iterator[Case]:
    for cell, size, taller in product([(16, 8), (16, 7), (14, 9), (30, 15)], [(3, 3), (4, 3), (3, 4)], [0, 13]):
        tile = (cell[0], cell[1] + taller)
        text = tmx(sheet(tile) + layer(size), size, cell, "isometric")
        yield Case(f"isometric cells of {cell}, tiles of {tile}, map of {size}", text, tile=tile)
    others = '<objectgroup><object gid="2" x="21" y="7"/></objectgroup>' + image_layer("")
    text = tmx(sheet((16, 7)) + layer((5, 5)) + others, (5, 5), (16, 7), "isometric")
    yield Case("an object and an image on odd isometric cells", text, tile=(16, 7))


def moved_layer_cases() -> Iterator[Case]:
    for x, y in [(1, -1), (-2, 1)]:
        moved = f'x="{x}" y="{y}"'
        yield Case(f"a layer at {x},{y}", tmx(sheet() + layer(more=moved)))
        back = f'{moved} offsetx="{-8 * x}" offsety="{-8 * y}"'
        yield Case(f"a layer at {x},{y} with an offset back", tmx(sheet() + layer(more=back)))
        yield Case(f"an isometric layer at {x},{y}", tmx(sheet() + layer(more=moved), grid="isometric"))
        chunk = f'<chunk x="0" y="0" width="4" height="3">{cells((4, 3))}</chunk>'
        yield Case(f"an infinite layer at {x},{y}", tmx(sheet() + layer(more=moved, data=chunk), more='infinite="1"'))
    yield Case("tall tiles below the map", tmx(sheet((8, 20)) + layer((4, 5))), tile=(8, 20))
    start = {"type": "tilelayer", "width": 2, "height": 2, "startx": 2, "starty": 1, "x": -1, "data": [1, 2, 3, 4]}
    yield Case("startx and starty", tmj(start), "map.json")


def image_cases() -> Iterator[Case]:
    yield Case("an image's x and y in JSON", tmj({"type": "imagelayer", "image": "sheet.png", "y": 8}), "map.json")
    for more in ['y="5"', 'y="5" offsetx="0"', 'y="5" offsety="9"']:
        yield Case(f"an image with {more}", tmx(layer(data="0," * 11 + "0") + image_layer(more)))
    for more, grid in product(
        ['offsetx="9" offsety="-3"', 'offsetx="-40" offsety="30" visible="0"', 'offsetx="9" offsety="20" repeatx="1"'],
        ["orthogonal", "isometric"],
    ):
        content = sheet() + layer(more='offsetx="2" offsety="-1"') + image_layer(more) + '<objectgroup offsetx="50"/>'
        yield Case(f"grown canvas, {grid}, {more}", tmx(content, grid=grid), needs_grown_canvas=True)
    keyed = '<tileset firstgid="1" name="c"><tile id="0"><image source="sheet.png" trans="ff00ff"/></tile></tileset>'
    yield Case("a collection's transparent colour", tmx(keyed + layer((1, 1)), (4, 1)))


def forgiven_cases() -> Iterator[Case]:
    whole = tmx(sheet() + layer())
    lost = '<objectgroup><object template="gone.tx" x="99" y="99"/></objectgroup>'
    yield Case("a lost template", tmx(sheet() + layer() + lost))
    unused = '<tileset firstgid="9" source="bad.tsx"/>'
    yield Case("a damaged tileset", tmx(sheet() + unused + layer()), others={"bad.tsx": "<tileset"})
    yield Case("values that are not numbers", tmx(sheet() + layer(more='offsetx="left" opacity="half" x="1.5"')))
    yield Case("an empty place between commas", tmx(sheet() + layer((3, 1), data="1,,2")))
    maps = [{"fileName": name, "x": 40 * at, "y": 0} for at, name in enumerate(["gone.tmx", "a.tmx", "bad.tmx"])]
    others = {"a.tmx": whole, "bad.tmx": whole[:90]}
    yield Case("a world with lost maps", json.dumps({"maps": maps}), "w.world", others=others)


def animation_cases() -> Iterator[Case]:
    frames = "".join(f'<frame tileid="{tile}" duration="100"/>' for tile in [1, 40, 2, 3])
    old = {"frame0": 1, "delay0": 20, "frame1": 2, "delay1": 10}
    properties = "".join(f'<property name="animation-{name}" value="{value}"/>' for name, value in old.items())
    kinds = {"a lost frame": f"<animation>{frames}</animation>", "properties": f"<properties>{properties}</properties>"}
    for (kind, inside), time_ms in product(kinds.items(), [50, 250, 350]):
        text = tmx(sheet(inside=f'<tile id="0">{inside}</tile>') + layer())
        yield Case(f"an animation with {kind} at {time_ms} ms", text, time_ms=time_ms)


def write(case: Case, folder: Path) -> None:
    """The sheet is noise, so that a tile that is one pixel off shows."""
    pixels = np.random.default_rng(1).integers(0, 255, (case.tile[1], SHEET_TILES * case.tile[0], 3), np.uint8)
    pixels[0, 0] = KEY_COLOR
    Image.fromarray(pixels).save(folder / "sheet.png")
    for name, text in {case.file: case.text, **case.others}.items():
        (folder / name).write_text(text)


def run(*command: str | Path) -> None:
    environment = {**os.environ, "QT_QPA_PLATFORM": "offscreen"}
    subprocess.run(command, check=True, capture_output=True, text=True, env=environment)


def grows_canvas(rasterizer: str) -> bool:
    """Whether it is from Tiled 1.9 or later, which its own version number does not tell."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write(Case("an image that is wider than its map", tmx(image_layer(""), (1, 1))), folder)
        run(rasterizer, folder / "map.tmx", folder / "theirs.png")
        with Image.open(folder / "theirs.png") as picture:
            return picture.width > picture.height


def fault(case: Case, tilewright: str, rasterizer: str, grows: bool, folder: Path) -> str | None:
    write(case, folder)
    source, ours, theirs = folder / case.file, folder / "ours.png", folder / "theirs.png"
    options = ["--backend", "cpu", "--background", "none", "--time", str(case.time_ms)]
    if grows and source.suffix != ".world":
        options.append("--grow-canvas")
    try:
        run(tilewright, "render", source, "-o", ours, *options)
        run(rasterizer, "--no-smoothing", "--advance-animations", str(case.time_ms), source, theirs)
    except subprocess.CalledProcessError as error:
        return str(error.stderr).strip()
    expected = premultiplied(theirs)
    return difference(premultiplied(ours), expected) if expected.any() else "Tiled drew nothing"


def premultiplied(path: Path) -> Pixels:
    return np.asarray(Image.open(path).convert("RGBA").convert("RGBa"), np.int16)


def difference(found: Pixels, expected: Pixels, tolerance: int = 0) -> str | None:
    if found.shape != expected.shape:
        return f"the picture is {found.shape[1::-1]}, and Tiled's is {expected.shape[1::-1]}"
    wrong = np.count_nonzero((np.abs(found - expected) > tolerance).any(axis=-1))
    return f"{wrong} pixels differ" if wrong else None


def main() -> int:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    tilewright, rasterizer, *_ = *sys.argv[1:], os.environ.get("TMXRASTERIZER", "tmxrasterizer")
    grows = grows_canvas(rasterizer)
    cases = [*isometric_cases(), *moved_layer_cases(), *image_cases(), *forgiven_cases(), *animation_cases()]
    possible, failed = [case for case in cases if grows or not case.needs_grown_canvas], 0
    for case in possible:
        with tempfile.TemporaryDirectory() as folder:
            if message := fault(case, tilewright, rasterizer, grows, Path(folder)):
                print(f"{case.name}: {message}", flush=True)
                failed += 1
    skipped = len(cases) - len(possible)
    print(f"{len(possible) - failed} maps draw as in Tiled, {failed} do not, and {skipped} need Tiled 1.9 or later")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
