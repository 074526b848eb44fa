#!/usr/bin/env python3
"""Hold the command to the reference renderer: check_reference.py TILEWRIGHT SHARED WORLD.

SHARED has the corpus and tools, and WORLD is what tools/make_world.py wrote. Exits 1 if a check fails.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Pixels = NDArray[np.float32]
# What was checked, its value, and the most that it may be.
Result = tuple[str, float, float]

BACKENDS = [("cpu", ""), ("gpu", "vulkan"), ("gpu", "gl")]
SHADOW = "shadow = { offset = [1, 2], opacity = 0.35 }"


def premultiplied(path: Path) -> Pixels:
    pixels = np.array(Image.open(path).convert("RGBA"), np.float32)
    pixels[..., :3] *= pixels[..., 3:] / 255
    return pixels


def region(cells: tuple[int, int, int, int], side: int = 1) -> str:
    return ",".join(str(number * side) for number in cells)


@dataclass
class Checker:
    tilewright: Path
    shared: Path
    world: Path
    scratch: Path

    def ours(self, manifest: Path, *options: str) -> Iterator[tuple[str, Pixels]]:
        for backend, api in BACKENDS:
            out = self.scratch / "ours.png"
            command = [str(self.tilewright), "render", str(manifest), "-o", str(out), "--backend", backend]
            subprocess.run([*command, *options], check=True, env={**os.environ, "WGPU_BACKEND": api})
            yield api or backend, premultiplied(out)

    def reference(self, manifest: Path, *cells: str) -> Pixels:
        out = self.scratch / "reference.png"
        subprocess.run([sys.executable, self.shared / "tools/reference.py", manifest, out, *cells], check=True)
        return premultiplied(out)

    def at_full_size(self, name: str, manifest: Path, expected: Pixels, *options: str) -> Iterator[Result]:
        for backend, picture in self.ours(manifest, *options):
            yield f"{name} on {backend}, worst pixel", float(np.abs(picture - expected).max()), 3

    def from_afar(self, name: str, manifest: Path, most: float) -> Iterator[Result]:
        cells = (2900, 1900, 256, 192)
        near = self.reference(manifest, region(cells))
        for side in 16, 64:
            expected = near.reshape(-1, side, near.shape[1] // side, side, 4).mean(axis=(1, 3))
            for backend, picture in self.ours(manifest, "--region", region(cells, 16), "--scale", str(1 / side)):
                yield f"{name} at 1/{side} on {backend}, mean", float(np.abs(picture - expected)[..., :3].mean()), most

    def random_map(self, name: str, side: int, size: tuple[int, int], terrains: list[str]) -> Path:
        """Random cells, a fifth of them empty, so that all kinds of junction occur."""
        rng = np.random.default_rng(1)
        cells = rng.integers(1, len(terrains) + 1, size[::-1], np.uint8) * (rng.random(size[::-1]) > 0.2)
        Image.fromarray(cells).save(self.scratch / "cells.png")
        tables = "".join(f'[[terrain]]\nname = "t{number}"\n{keys}\n' for number, keys in enumerate(terrains))
        manifest = self.scratch / f"{name}.toml"
        manifest.write_text(f'tile_size = {side}\n{tables}[[layer]]\nname = "ground"\nterrain = "cells.png"\n')
        return manifest

    def artists_sheets(self) -> Iterator[Result]:
        sheets = [
            self.shared / f"corpus/dualgrid/jess-godot/Assets/Demo{it}Tiles.png" for it in ("Grass", "Dirt", "Sand")
        ]
        grass, dirt, sand = (f"image = '{sheet}'" for sheet in sheets)
        terrains = [f"{grass}\npriority = 9\n{SHADOW}", dirt, f"{sand}\n{SHADOW}", f"{grass}\npriority = 2"]
        manifest = self.random_map("artist", 16, (140, 70), terrains)
        yield from self.at_full_size("an artist's sheets", manifest, self.reference(manifest))

    def opaque_sheets(self) -> Iterator[Result]:
        """With no empty cell, a sheet and the terrain under it are just the sheet's tiles."""
        for name, side in ("sand", 32), ("standard", 64):
            sheet = self.shared / f"corpus/dualgrid/tilemapdual/assets/tileset_{name}.png"
            under = Image.open(sheet).crop((0, 3 * side, side, 4 * side))
            Image.fromarray(np.tile(np.asarray(under), (4, 4, 1))).save(self.scratch / "under.png")
            plain = self.random_map("plain", side, (20, 12), ["image = 'under.png'", f"image = '{sheet}'"])
            named = self.random_map("named", side, (20, 12), ["", f"image = '{sheet}'\nunder = 't0'"])
            cells = Image.open(self.scratch / "cells.png")
            Image.fromarray(np.maximum(np.asarray(cells), 1)).save(self.scratch / "cells.png")
            yield from self.at_full_size(f"tileset_{name} over its own ground", named, self.reference(plain))

    def benchmark_world(self) -> Iterator[Result]:
        manifest = self.world / "world.toml"
        for cells in (0, 0, 70, 70), (4060, 4070, 140, 70), (7610, 5050, 70, 70):
            expected = self.reference(manifest, region(cells))
            yield from self.at_full_size(
                f"the world at {region(cells)}", manifest, expected, "--region", region(cells, 16)
            )
        yield from self.from_afar("the world", manifest, 1)

        info = subprocess.run([self.tilewright, "info", manifest, "--json"], check=True, capture_output=True).stdout
        yield "the world's cells, MB", json.loads(info)["cell_bytes"] / 1e6, 8

    def harder_worlds(self) -> Iterator[Result]:
        folder = shutil.copytree(self.world, self.scratch / "world", ignore=shutil.ignore_patterns("*.tmx"))
        ground, text = np.asarray(Image.open(folder / "ground.png")), (folder / "world.toml").read_text()
        dense = np.random.default_rng(2).integers(1, 33, ground.shape, np.uint8)
        for name, cells in ("dense", dense), ("sea", ground * (ground <= 2)), ("land", ground * (ground > 2)):
            Image.fromarray(cells).save(folder / f"{name}.png", compress_level=1)
        (folder / "dense.toml").write_text(text.replace('"details.png"', '"dense.png"'))
        (folder / "split.toml").write_text(
            text.replace('"ground.png"', '"sea.png"\n[[layer]]\nname = "land"\nterrain = "land.png"')
        )
        yield from self.from_afar("dense details", folder / "dense.toml", 2)
        yield from self.from_afar("land and water apart", folder / "split.toml", 2)

    def peak_memory(self) -> Iterator[Result]:
        """A child starts with its parent's peak, so this must run before any picture is loaded."""
        command: list[str | Path] = [
            self.tilewright,
            "render",
            self.world / "world.toml",
            "-o",
            self.scratch / "out.png",
            "--backend",
            "cpu",
        ]
        for options in ["--fit", "1920x1280"], ["--region", "0,0,2000,81920"]:
            _, status, usage = os.wait4(subprocess.Popen([*command, *options]).pid, 0)
            yield (
                f"render {' '.join(options)}, peak MB",
                usage.ru_maxrss * 1024 / 1e6 if status == 0 else float("inf"),
                200,
            )


def main() -> int:
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    passed = failed = 0
    with tempfile.TemporaryDirectory() as scratch:
        tilewright, shared, world = (Path(path).resolve() for path in sys.argv[1:])
        it = Checker(tilewright, shared, world, Path(scratch))
        for check in it.peak_memory, it.artists_sheets, it.opaque_sheets, it.benchmark_world, it.harder_worlds:
            for name, value, most in check():
                print(f"{'ok' if value <= most else 'FAILED':6} {name}: {value:.2f} (at most {most})", flush=True)
                passed, failed = passed + (value <= most), failed + (not value <= most)
    print(f"{passed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
