"""A server, a browser and the command, and ways to compare their pictures."""

import io
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from playwright.sync_api import Browser, ConsoleMessage, Page

Pixels = NDArray[np.int16]

WIDTH, HEIGHT = 640, 400
HOME = (-390912, 357936)
# Of 255 in a channel, as between the command's two back ends.
TOLERANCE = 3
PATIENCE_MS = 180_000
DESERT = "tiled/mapeditor-tiled/examples/desert.tmx"


def check(what: str, holds: bool, detail: object = "") -> None:
    print(f"{'ok  ' if holds else 'FAIL'} {what} {detail}", flush=True)
    if not holds:
        sys.exit(1)


def is_error(message: ConsoleMessage) -> bool:
    """Bevy logs its errors as plain messages."""
    return message.type == "error" or message.text.startswith("%cERROR")


def differing(one: Pixels, other: Pixels) -> int:
    return int((np.abs(one - other).max(axis=2) > TOLERANCE).sum())


def check_same(what: str, one: Pixels, other: Pixels) -> None:
    check(what, differing(one, other) == 0, f"({differing(one, other)} pixels differ)")


def pixels(file: Path | io.BytesIO) -> Pixels:
    image = Image.open(file).convert("RGBA")
    return np.array(Image.alpha_composite(Image.new("RGBA", image.size, "black"), image), np.int16)


@dataclass
class Rig:
    command: Path
    # What the server serves.
    root: Path
    address: str
    browser: Browser
    screenshots: Path

    def run(self, *args: object) -> None:
        subprocess.run([self.command, *map(str, args)], check=True, cwd=self.root)

    def native(self, x: int, y: int, *args: str, zoom: float = 1, size: tuple[int, int] = (WIDTH, HEIGHT)) -> Pixels:
        """The command's picture around a map pixel, by default of the demo."""
        width, height = (round(side / zoom) for side in size)
        region = f"{x - width // 2},{y - height // 2},{width},{height}"
        self.run("render", *(args or ["demo"]), "--region", region, "--scale", zoom, "-o", "native.png")
        return pixels(self.root / "native.png")

    @contextmanager
    def page(self, path: str, density: int = 1, errors_expected: bool = False, script: str = "") -> Iterator[Page]:
        """A page with empty storage, which may neither log an error nor ask another server for anything.

        `script` runs before the page's own.
        """
        context = self.browser.new_context(
            viewport={"width": WIDTH, "height": HEIGHT}, device_scale_factor=density, has_touch=True
        )
        context.set_default_timeout(PATIENCE_MS)
        context.add_init_script(script)
        page = context.new_page()
        errors: list[str] = []
        requests: list[str] = []

        def note(error: str) -> None:
            errors.append(error)
            if not errors_expected:
                print(f"console: {error}", flush=True)

        page.on("console", lambda message: note(message.text) if is_error(message) else None)
        page.on("pageerror", lambda error: note(str(error)))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(self.address + path)
        yield page
        strays = [url for url in requests if not url.startswith((self.address, "data:"))]
        check("no errors, and no other server", not strays and (errors_expected or not errors), strays or "")
        context.close()

    def shoot(self, page: Page, name: str) -> Pixels:
        style = "#bar, .leaflet-control { display: none }"
        return pixels(io.BytesIO(page.screenshot(path=self.screenshots / f"{name}.png", style=style)))

    def settled(self, page: Page, name: str) -> Pixels:
        """The example's picture, once it has taken in all events and has nothing left to load."""
        page.bring_to_front()
        for _ in range(2):
            page.evaluate("new Promise(requestAnimationFrame)")
        page.wait_for_selector("canvas[aria-busy=false]")
        return self.shoot(page, name)


def example(backend: str, x: int = HOME[0], y: int = HOME[1]) -> str:
    return f"site/?backend={backend}&time=0&x={x}&y={y}"


def drag(page: Page, start: tuple[int, int], end: tuple[int, int]) -> None:
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=2)
    page.mouse.up()


def touch(page: Page, *moments: list[tuple[int, int]]) -> None:
    """Puts each finger down at its first moment's point, moves it through the others', and lifts them all."""
    session = page.context.new_cdp_session(page)
    for before, fingers in zip([[], *moments], [*moments, []], strict=True):
        kind = "touchEnd" if not fingers else "touchStart" if len(fingers) > len(before) else "touchMove"
        points = [{"id": finger, "x": x, "y": y} for finger, (x, y) in enumerate(fingers)]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
