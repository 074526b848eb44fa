#!/usr/bin/env python3
"""Check the web example and the page of `tiles` in Chromium: check_web.py TILEWRIGHT SITE SHARED.

SITE is what scripts/web.sh built, and SHARED has the corpus. Screenshots go beside SITE. Exits 1 if a check fails.
"""

import io
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from playwright.sync_api import Browser, Page, expect, sync_playwright

Pixels = NDArray[np.int16]

WIDTH, HEIGHT = 640, 400
HOME = (-390912, 357936)
# Of 255 in a channel, as between the command's two back ends.
TOLERANCE = 3
PATIENCE_MS = 180_000
DESERT = "tiled/mapeditor-tiled/examples/desert.tmx"
SEPARATE_LEVELS = "ldtk/ldtk/app/extraFiles/samples/SeparateLevelFiles.ldtk"
FLAGS = [
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--enable-unsafe-webgpu",
    "--enable-features=Vulkan",
    "--use-vulkan=swiftshader",
    "--use-webgpu-adapter=swiftshader",
    "--disable-quic",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


def check(what: str, holds: bool, detail: object = "") -> None:
    print(f"{'ok  ' if holds else 'FAIL'} {what} {detail}", flush=True)
    if not holds:
        sys.exit(1)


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
    def page(self, path: str, density: int = 1, errors_expected: bool = False) -> Iterator[Page]:
        """A page with empty storage, which may neither log an error nor ask another server for anything."""
        context = self.browser.new_context(
            viewport={"width": WIDTH, "height": HEIGHT}, device_scale_factor=density, has_touch=True
        )
        context.set_default_timeout(PATIENCE_MS)
        page = context.new_page()
        errors: list[str] = []
        requests: list[str] = []

        def note(error: str) -> None:
            errors.append(error)
            if not errors_expected:
                print(f"console: {error}", flush=True)

        page.on("console", lambda message: note(message.text) if message.type == "error" else None)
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
    """Puts fingers down at the first moment's points, moves them through the others', and lifts them."""
    session = page.context.new_cdp_session(page)
    kinds = ["touchStart"] + ["touchMove"] * (len(moments) - 1) + ["touchEnd"]
    for kind, fingers in zip(kinds, [*moments, []], strict=True):
        points = [{"id": finger, "x": x, "y": y} for finger, (x, y) in enumerate(fingers)]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def check_moving(rig: Rig, backend: str) -> None:
    x, y = HOME
    with rig.page(example(backend)) as page:
        check_same(f"{backend} draws as the command does", rig.settled(page, backend), rig.native(x, y))
        check(f"it is {backend}", page.get_attribute("canvas", "data-backend") == backend)
        drag(page, (400, 200), (300, 150))
        check_same("a drag moves the view", rig.settled(page, "dragged"), rig.native(x + 100, y + 50))
        page.mouse.move(WIDTH / 2, HEIGHT / 2)
        page.mouse.wheel(0, -400)
        check_same("the wheel zooms", rig.settled(page, "zoomed"), rig.native(x + 100, y + 50, zoom=2))
        page.set_viewport_size({"width": 500, "height": 300})
        expected = rig.native(x + 100, y + 50, zoom=2, size=(500, 300))
        check_same("the picture follows the window", rig.settled(page, "resized"), expected)


def check_touch(rig: Rig) -> None:
    x, y = HOME
    native = partial(rig.native, size=(2 * WIDTH, 2 * HEIGHT))
    with rig.page(example("webgl2"), density=2) as page:
        check_same("a dense screen gets all its pixels", rig.settled(page, "dense"), native(x, y, zoom=2))
        touch(page, [(300, 200)], [(350, 200)], [(400, 240)])
        check_same("a finger moves the view", rig.settled(page, "swiped"), native(x - 100, y - 40, zoom=2))
        touch(page, [(256, 200), (384, 200)], [(192, 200), (448, 200)])
        check_same("a pinch zooms", rig.settled(page, "pinched"), native(x - 100, y - 40, zoom=4))


def check_overview(rig: Rig) -> None:
    x, y = (at // 4096 * 4096 for at in HOME)
    with rig.page(example("webgl2", x, y) + f"&zoom={1 / 64}") as page:
        check_same("the overview needs no threads", rig.settled(page, "far"), rig.native(x, y, zoom=1 / 64))


def check_keeping(rig: Rig) -> None:
    with rig.page(example("webgl2")) as page:
        before = rig.settled(page, "unedited")
        page.select_option("#tool", "Lagoon")
        drag(page, (100, 100), (540, 260))
        edited = rig.settled(page, "edited")
        check("a stroke paints", differing(before, edited) > 5000)
        page.click("#save")
        expect(page.locator("#message")).to_have_text("Saved.", timeout=PATIENCE_MS)
        page.screenshot(path=rig.screenshots / "page.png")
        page.reload()
        check_same("a save and a reload keep it", rig.settled(page, "reloaded"), edited)

        page.evaluate("""async () => {
            const canvas = document.querySelector("canvas");
            const extension = canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
            const event = (name) => new Promise((resolve) => canvas.addEventListener(name, resolve));
            extension.loseContext();
            await event("webglcontextlost");
            await new Promise(requestAnimationFrame);
            extension.restoreContext();
            await event("webglcontextrestored");
        }""")
        check_same("a lost context comes back with it", rig.settled(page, "restored"), edited)


def check_fetching(rig: Rig) -> None:
    # The level is the first, and lies at its world's origin.
    for name, path, x, y, options in [
        ("Tiled", DESERT, 500, 600, []),
        ("LDtk", SEPARATE_LEVELS, 128, 128, ["--level", "World_Level_0"]),
    ]:
        with rig.page(example("webgl2", x, y) + f"&zoom=4&map=/corpus/{path}") as page:
            expected = rig.native(x, y, f"corpus/{path}", *options, zoom=4)
            check_same(f"a {name} map is fetched", rig.settled(page, name), expected)
    with rig.page("site/?map=missing.tmx", errors_expected=True) as page:
        expect(page.locator("#message")).to_contain_text("missing.tmx", timeout=PATIENCE_MS)


def check_tiles(rig: Rig) -> None:
    title, desert = "</script><img src=x onerror=alert(1)> & <!-- SETTINGS", f"corpus/{DESERT}"
    for kind in ["png", "webp"]:
        rig.run("tiles", desert, "-o", kind, "--format", kind, "--title", title, "--region", "32,64,1200,1100")
        with rig.page(f"{kind}/#3/600/500") as page:
            page.wait_for_function("""() => {
                const tiles = [...document.querySelectorAll(".leaflet-tile")];
                return tiles.length && tiles.every((tile) => tile.complete && tile.style.opacity === "1");
            }""")
            check_same(f"a link shows its place in {kind}", rig.shoot(page, kind), rig.native(600, 500, desert))
            check("the title stays text", page.title() == page.inner_text("#title") == title)
            page.click(".leaflet-control-zoom-out")
            page.wait_for_url("**/#2/600/500")
            page.screenshot(path=rig.screenshots / "tiles.png")


def main() -> None:
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    command, site, shared = (Path(arg).resolve() for arg in sys.argv[1:])
    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium") or sys.exit("Install chromium, or set CHROMIUM.")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        root = Path(folder)
        (root / "site").symlink_to(site)
        (root / "corpus").symlink_to(shared / "corpus")
        server = ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=folder))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        browser = playwright.chromium.launch(executable_path=chromium, args=FLAGS)
        rig = Rig(command, root, f"http://127.0.0.1:{server.server_port}/", browser, site.parent / "screenshots")
        check_tiles(rig)
        check_moving(rig, "webgl2")
        check_keeping(rig)
        check_touch(rig)
        check_overview(rig)
        check_fetching(rig)
        check_moving(rig, "webgpu")


if __name__ == "__main__":
    main()
