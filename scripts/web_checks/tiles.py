"""The page that `tiles` writes."""

import os

from playwright.sync_api import Page

from .rig import DESERT, HEIGHT, WIDTH, Pixels, Rig, check, check_same, differing, touch

MAP = f"corpus/{DESERT}"
LOADED = """() => {
    const tiles = [...document.querySelectorAll(".leaflet-tile")];
    const isStill = !document.querySelector(".leaflet-pan-anim, .leaflet-zoom-anim");
    return isStill && tiles.length && tiles.every((tile) => tile.complete && tile.style.opacity === "1");
}"""


def settled(rig: Rig, page: Page, name: str) -> Pixels:
    page.wait_for_function(LOADED)
    return rig.shoot(page, name)


def covered(shown: Pixels) -> float:
    """The share of the screen that is not the page's dark background."""
    return float((shown[..., :3].max(axis=2) > 0x30).mean())


def check_links(rig: Rig) -> None:
    title = "</title></script><img src=x onerror=alert(1)> &amp; <!--"
    for kind in ["png", "webp"]:
        rig.run("tiles", MAP, "-o", kind, "--format", kind, "--title", title, "--region", "32,64,1200,1100")
        with rig.page(f"{kind}/#3/600/500") as page:
            check_same(f"a link shows its place in {kind}", settled(rig, page, kind), rig.native(600, 500, MAP))
            check("the title stays text", page.title() == page.inner_text("#title") == title)
            page.click(".leaflet-control-zoom-out")
            page.wait_for_url("**/#2/600/500")
            page.screenshot(path=rig.screenshots / "tiles.png")


def check_staying_in_view(rig: Rig) -> None:
    rig.run("tiles", MAP, "-o", "square")
    with rig.page("square/") as page:
        check("the first view is as large as fits", covered(settled(rig, page, "first-view")) > 0.98 * HEIGHT / WIDTH)
        for _ in range(2):
            touch(page, *([(x, 200)] for x in range(10, WIDTH, 120)))
        check("a drag cannot lose the map", covered(settled(rig, page, "flung")) > 0.25)
        for link in ["4/1e30/5", "2/5/-1e300", "1e30/5/5", "-1e30/5/5", "4/1e999/5", "NaN//"]:
            page.goto("about:blank")
            page.goto(f"{rig.address}square/#{link}")
            check(f"#{link} shows the map", covered(settled(rig, page, "far-link")) > 0.05)


def check_republishing(rig: Rig) -> None:
    site = rig.root / "cached"
    rig.run("tiles", MAP, "-o", site)
    index = site / "index.html"
    index.write_text(index.read_text() + '<script>map.attributionControl.addAttribution("Mine")</script>')
    # A browser trusts its copy of a file that has not changed for years.
    for path in site.rglob("*"):
        os.utime(path, (1e9, 1e9))
    with rig.page("cached/#3/320/200") as page:
        old, address = settled(rig, page, "old"), page.url
        # The same tile names now show another part of the map.
        region = ("--region", "-96,-64,1376,1344")
        rig.run("tiles", MAP, "-o", site, *region)
        page.goto("about:blank")
        page.goto(address)
        check_same("a browser that has seen the site shows the new map", settled(rig, page, "republished"), old)
        check("in the edited page", "Mine" in page.inner_text(".leaflet-control-attribution"))

        version = page.evaluate("new URL(document.querySelector('.leaflet-tile').src).search")
        # The region stays, or the page could ask for tiles that are gone before it learns of the change.
        rig.run("tiles", MAP, "-o", site, *region, "--hide-layer", "Ground", "--background", "#ff00ff")
        page.evaluate("location.hash = '#3/900/1000'")
        page.wait_for_selector(f'.leaflet-tile:not([src$="{version}"])')
        shown = settled(rig, page, "open-page")
        check("a page that stayed open changes over", differing(shown, shown[:1, :1]) == 0 and shown[0, 0, 1] == 0)


def run(rig: Rig) -> None:
    check_links(rig)
    check_staying_in_view(rig)
    check_republishing(rig)
