"""The Bevy plugin's examples on WebGL2, as scripts/bevy-web.sh builds them."""

import io
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from playwright.sync_api import Page

from .rig import PATIENCE_MS, Pixels, Rig, check, differing, pixels

WINDOW = (1280, 720)
# Bevy asks for a .meta file beside each asset, and the browser would log the answer as an error.
NO_META = """{
    const get = fetch;
    fetch = (url, ...rest) => `${url}`.endsWith(".meta") ? Promise.resolve(new Response("", {status: 404})) : get(url, ...rest);
}"""


@contextmanager
def example(rig: Rig, name: str) -> Iterator[Page]:
    with rig.page(f"site/{name}/", script=NO_META) as page:
        page.set_viewport_size({"width": WINDOW[0], "height": WINDOW[1]})
        canvas = page.wait_for_selector("canvas")
        assert canvas
        canvas.click()
        yield page
        check(f"{name} is drawn with WebGL2", canvas.evaluate("it => !!it.getContext('webgl2')"))


def wait_for(rig: Rig, page: Page, what: str, holds: Callable[[Pixels], bool]) -> Pixels:
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while not holds(picture := pixels(io.BytesIO(page.screenshot()))) and time.monotonic() < deadline:
        time.sleep(0.5)
    rig.shoot(page, what.replace(" ", "-"))
    check(what, holds(picture))
    return picture


def is_blue(picture: Pixels, x: int, y: int) -> bool:
    return bool(picture[y, x, 2] > picture[y, x, 0] + 100)


def run(rig: Rig) -> None:
    with example(rig, "tiled") as page:
        native = rig.native(320, 200, "site/tiled/assets/island.tmx", zoom=2, size=WINDOW)
        # Bevy blends in linear light, so the trees' shadows differ.
        most = WINDOW[0] * WINDOW[1] / 50
        wait_for(rig, page, "a Tiled map shows as the command draws it", lambda it: differing(it, native) < most)

    with example(rig, "dungeon") as page:
        start = wait_for(
            rig, page, "the torch lights the grass", lambda it: is_blue(it, 648, 370) and it[360, 700, 1] > 100
        )
        check("fog hides the far side", bool(start[40, 1270, :3].max() == 0))
        page.keyboard.down("ArrowRight")
        wait_for(rig, page, "walking lifts the fog on the minimap", lambda it: it[:48, 70:88, :3].max() > 0)
        wait_for(
            rig,
            page,
            "the roof shows through its material",
            lambda it: bool((it[48:, :, 0] > 2 * it[48:, :, 1] + 10).sum() > 20_000),
        )

    with example(rig, "platformer") as page:

        def player_height(picture: Pixels) -> float:
            rows = ((picture[..., 0] > 230) & (picture[..., 1] < 110)).nonzero()[0]
            return float(WINDOW[1] - rows.mean()) if rows.size else 0.0

        wait_for(rig, page, "the player stands on the ground", lambda it: 140 < player_height(it) < 180)
        page.keyboard.down("Space")
        wait_for(rig, page, "the player jumps", lambda it: player_height(it) > 220)
