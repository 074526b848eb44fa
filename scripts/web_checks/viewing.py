"""The example shows a map as the command does, and says so when it cannot."""

import json
from functools import partial

from playwright.sync_api import Route, expect

from .rig import DESERT, HEIGHT, HOME, WIDTH, Rig, check, check_same, differing, drag, example, touch

SEPARATE_LEVELS = "ldtk/ldtk/app/extraFiles/samples/SeparateLevelFiles.ldtk"
TOP_DOWN = "ldtk/ldtk/app/extraFiles/samples/Typical_TopDown_example.ldtk"
NO_GRAPHICS = "HTMLCanvasElement.prototype.getContext = () => null"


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
        expect(page.locator("#message")).to_contain_text("missing.tmx")


def check_level_edge(rig: Rig) -> None:
    project = json.loads((rig.root / "corpus" / TOP_DOWN).read_text())
    level, cut = project["levels"][0], 200
    # The edge is moved into the middle of a column of tiles.
    level["pxWid"] = cut
    address = example("webgl2", level["worldX"] + cut, level["worldY"] + 128) + f"&zoom=2&map=/corpus/{TOP_DOWN}"
    with rig.page("empty.html") as page:
        page.route(f"{rig.address}corpus/{TOP_DOWN}", lambda route: route.fulfill(json=project))
        page.goto(rig.address + address)
        shown = rig.settled(page, "edge")
        inside, outside = shown[:, WIDTH // 2 - 16 : WIDTH // 2], shown[:, WIDTH // 2 :]
        check("an LDtk level reaches its edge", differing(inside, shown[:1, -1:]) > 1000)
        check_same("and is cut there", outside, shown[:1, -1:])


def check_messages(rig: Rig) -> None:
    layer = {"type": "tilelayer", "name": "<b>No such tile</b>", "width": 1, "height": 1, "data": [9]}
    tiled = {"type": "map", "orientation": "orthogonal", "width": 1, "height": 1, "tilewidth": 8, "tileheight": 8}
    held: list[Route] = []
    with rig.page("empty.html") as page:
        page.route(f"{rig.address}slow.tmj", lambda route: held.append(route))
        with page.expect_request(f"{rig.address}slow.tmj"):
            page.goto(rig.address + example("webgl2") + "&map=/slow.tmj")
        check("it says that it is loading", page.inner_text("#message") == "Loading…")
        held[0].fulfill(json=tiled | {"tilesets": [], "layers": [layer]})
        rig.settled(page, "warned")
        check("and then stops", "Loading" not in page.inner_text("#message"))
        check("a warning is shown as text", page.is_visible("#warnings") and "<b>" in page.inner_text("#warnings"))
        page.screenshot(path=rig.screenshots / "warnings.png")
    with rig.page(example("webgl2"), errors_expected=True, script=NO_GRAPHICS) as page:
        expect(page.locator("#bar")).to_have_text(
            "This page needs WebGL2, which this browser lacks or has turned off.", use_inner_text=True
        )


def run(rig: Rig) -> None:
    check_moving(rig, "webgl2")
    check_touch(rig)
    check_overview(rig)
    check_fetching(rig)
    check_messages(rig)
    check_moving(rig, "webgpu")
    check_level_edge(rig)
