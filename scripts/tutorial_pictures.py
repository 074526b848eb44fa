#!/usr/bin/env python3
"""Follow docs/tutorial.md, and write its pictures: tutorial_pictures.py TILEWRIGHT [FOLDER].

The commands and the manifest's lines are read from the page. It paints in the viewer with Xvfb and xdotool, and exits 1 if
a step fails or `tmxrasterizer` draws another island than the viewer shows. FOLDER defaults to docs/images/tutorial.
"""

import os
import random
import re
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from check_export import TOLERANCE
from PIL import Image, ImageChops, ImageDraw, ImageGrab

DOCS = Path(__file__).resolve().parent.parent / "docs"
PAGE = (DOCS / "tutorial.md").read_text()
PATIENCE_SECONDS = 90
TEXTURE = 32
SUMMER = "#24553a", "#2f7044", "#438a4c", "#62a85a"
AUTUMN = "#6b3526", "#b0502a", "#d9802f", "#f0b048"

# These are in the window's pixels, where the map opens at 2:1.
MAP = 20, 48, 980, 752
CELL = 32
DETAIL = 400, 96, 820, 396
FIRST_SWATCH, SWATCH_PITCH = (1036, 344), 48
OFF_THE_MAP = "mousemove 1270 9"

TERRAINS = "water", "sand", "grass", "forest", "rock"
# A terrain, how often to press `]` from the smallest brush, and the cells to drag through.
STROKES = [
    ("sand", 6, [(7, 12), (11, 7), (15, 8), (20, 6), (22, 9), (17, 13), (10, 14)]),
    ("sand", 2, [(21, 15), (23, 17)]),
    ("sand", 2, [(3, 3), (4, 3), (4, 2), (5, 2)]),
    ("grass", 4, [(7, 11), (11, 6), (15, 8), (20, 6), (21, 9), (16, 10), (10, 10), (10, 14), (13, 12)]),
    ("forest", 2, [(8, 11), (10, 7), (12, 6), (15, 8), (11, 9)]),
    ("forest", 0, [(11, 14), (12, 14), (12, 13), (13, 13)]),
    ("rock", 2, [(19, 6), (20, 6), (21, 8)]),
    ("rock", 0, [(27, 14)]),
    ("water", 2, [(19, 17), (18, 15)]),
]


def forest(shades: tuple[str, ...]) -> Image.Image:
    """Staggered rows of crowns, which wrap around the texture's sides."""
    image, jitter = Image.new("RGB", (TEXTURE, TEXTURE), shades[0]), random.Random(1).randint
    crowns = [(8 * i + 4 * (j % 2) + jitter(-1, 1), 8 * j + jitter(-1, 1)) for j in range(4) for i in range(4)]
    shifts, draw = (-TEXTURE, 0, TEXTURE), ImageDraw.Draw(image)
    for y, x in sorted((y + down, x + across) for x, y in crowns for down in shifts for across in shifts):
        for shade, radius, lift in zip(shades, (5, 4, 3, 1), (-1, 0, 1, 2), strict=True):
            draw.circle((x - max(lift, 0), y - lift), radius, shade)
    return image


def textures() -> dict[str, Image.Image]:
    sheet = Image.open(DOCS / "terrain/textures.png")
    places = enumerate(("grass", "sand", "rock", "water"))
    cut = {name: sheet.crop((TEXTURE * i, 0, TEXTURE * (i + 1), TEXTURE)) for i, name in places}
    return cut | {"forest": forest(SUMMER)}


def wait_until(condition: Callable[[], object], failure: str) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            sys.exit(failure)
        time.sleep(0.1)


@contextmanager
def running(command: list[str]) -> Iterator[subprocess.Popen[str]]:
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


class Viewer:
    def __init__(self, process: subprocess.Popen[str]) -> None:
        self.stat = Path(f"/proc/{process.pid}/stat")
        # There is no window manager to give it the keyboard.
        self.send("search --sync --onlyvisible --name Tilewright windowfocus")

    def ticks(self) -> list[str]:
        """Its user and system time."""
        return self.stat.read_text().rsplit(") ", 1)[1].split()[11:13]

    def is_idle(self) -> bool:
        before = self.ticks()
        time.sleep(0.7)
        return self.ticks() == before

    def send(self, words: str) -> None:
        """Returns once the viewer has drawn the result."""
        subprocess.run(["xdotool", *words.split()], check=True, timeout=PATIENCE_SECONDS)
        wait_until(self.is_idle, "The viewer kept drawing.")

    def paint(self, terrain: str, size_steps: int, cells: list[tuple[int, int]]) -> None:
        x, y = FIRST_SWATCH
        self.send(f"mousemove {x + SWATCH_PITCH * TERRAINS.index(terrain)} {y} click 1")
        first, *rest = (f"mousemove {MAP[0] + CELL * x + CELL // 2} {MAP[1] + CELL * y + CELL // 2}" for x, y in cells)
        grow, shrink = "key bracketright " * size_steps, "key bracketleft " * size_steps
        self.send(f"{grow} {first} mousedown 1 {' '.join(rest)} mouseup 1 {shrink} {OFF_THE_MAP}")

    @contextmanager
    def reloading(self) -> Iterator[None]:
        before = screenshot().crop(DETAIL)
        yield
        wait_until(lambda: screenshot().crop(DETAIL) != before, "The viewer did not follow the change.")
        self.send(OFF_THE_MAP)


def screenshot() -> Image.Image:
    return ImageGrab.grab(xdisplay=os.environ["DISPLAY"])


def step(tilewright: str, name: str) -> list[str]:
    """The page's one use of a command."""
    [line] = re.findall(rf"^tilewright ({name} .*)$", PAGE, re.MULTILINE)
    return [tilewright, *shlex.split(line)]


def set_edges(manifest: Path) -> None:
    text = manifest.read_text()
    for terrain, lines in zip(("rock", "sand"), re.findall(r"```toml\n(edge = [^`]*)```", PAGE), strict=True):
        text = re.sub(rf'(?<="{terrain}.png"\n)edge = .*\n', lines, text)
    manifest.write_text(text)


def follow(tilewright: str) -> dict[str, Image.Image]:
    pictures, island = textures(), Path("assets/island")
    for name, texture in pictures.items():
        texture.save(f"{name}.png")
    subprocess.run(step(tilewright, "new"), check=True)

    with running(step(tilewright, "view")) as process:
        viewer = Viewer(process)
        for stroke in STROKES:
            viewer.paint(*stroke)
        pictures["viewer"] = screenshot()
        pictures["before"] = screenshot().crop(DETAIL)
        cells = island / "map-ground.png"
        empty = cells.read_bytes()
        viewer.send("key ctrl+s")
        viewer.send("key Return")
        wait_until(lambda: cells.read_bytes() != empty, "The strokes were not saved.")

        with viewer.reloading():
            forest(AUTUMN).save(island / "forest.png")
        with viewer.reloading():
            set_edges(island / "map.toml")
        shown = screenshot()
        pictures["after"] = shown.crop(DETAIL)

    subprocess.run(step(tilewright, "check"), check=True)
    export = step(tilewright, "export")
    subprocess.run(export, check=True)
    subprocess.run(["tmxrasterizer", "--no-smoothing", export[-1], "tiled.png"], check=True)
    pictures["tiled"] = Image.open("tiled.png").convert("RGB")
    if max(ImageChops.difference(shown.crop(MAP).reduce(2), pictures["tiled"]).tobytes()) > TOLERANCE:
        sys.exit("Tiled draws another island than the viewer.")
    return pictures


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    tilewright, folder, *_ = *(Path(path).resolve() for path in sys.argv[1:]), DOCS / "images/tutorial"
    xvfb = shlex.split("Xvfb -displayfd 1 -noreset -nocursor -nolisten tcp -screen 0 1280x800x24")
    with tempfile.TemporaryDirectory() as game, running(xvfb) as server:
        assert server.stdout
        os.environ.pop("WAYLAND_DISPLAY", None)
        os.environ.update(DISPLAY=f":{int(server.stdout.readline())}", WINIT_X11_SCALE_FACTOR="1")
        os.environ.update(QT_QPA_PLATFORM="offscreen", XDG_RUNTIME_DIR=game)
        os.chdir(game)
        pictures = follow(str(tilewright))
    folder.mkdir(parents=True, exist_ok=True)
    for name, picture in pictures.items():
        picture.convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE).save(folder / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main()
