"""The example paints what the player means, and loses none of it."""

from playwright.sync_api import Dialog, Page, expect

from .rig import HEIGHT, WIDTH, Rig, check, check_same, differing, drag, example, touch

# With `hidden`, no frame runs until the context is back, as in a background tab.
LOSE_CONTEXT = """async (hidden) => {
    const canvas = document.querySelector("canvas");
    const extension = canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
    const event = (name) => new Promise((resolve) => canvas.addEventListener(name, resolve));
    const [request, waiting] = [requestAnimationFrame, []];
    if (hidden) await new Promise((resolve) => (requestAnimationFrame = (frame) => resolve(waiting.push(frame))));
    extension.loseContext();
    await event("webglcontextlost");
    await new Promise(request);
    extension.restoreContext();
    await event("webglcontextrestored");
    requestAnimationFrame = request;
    waiting.forEach((frame) => request(frame));
}"""
# Runs some code at the next write to the storage, before the write itself.
AT_NEXT_WRITE = """() => {
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = function (...args) {
        IDBObjectStore.prototype.put = put;
        %s;
        return put.apply(this, args);
    };
}"""
FULL = 'throw new DOMException("", "QuotaExceededError")'
DAB = """const canvas = document.querySelector("canvas");
    const pointer = { pointerId: 1, clientX: 500, clientY: 60 };
    for (const name of ["pointerdown", "pointerup"]) canvas.dispatchEvent(new PointerEvent(name, pointer));
    this.transaction.addEventListener("complete", () => setTimeout(() => (window.stored = true)))"""


def save(page: Page, message: str = "Saved.") -> None:
    page.click("#save")
    expect(page.locator("#message")).to_have_text(message)


def asks_before_leaving(page: Page) -> bool:
    script = '!dispatchEvent(new Event("beforeunload", { cancelable: true }))'
    return bool(page.evaluate(script))


def check_keeping(rig: Rig) -> None:
    with rig.page(example("webgl2")) as page:
        before = rig.settled(page, "unedited")
        page.select_option("#tool", "Lagoon")
        drag(page, (100, 100), (540, 260))
        edited = rig.settled(page, "edited")
        check("a stroke paints", differing(before, edited) > 5000)
        page.once("dialog", Dialog.dismiss)
        with page.expect_event("dialog") as prompt:
            page.evaluate("setTimeout(() => location.reload())")
        check("leaving with unsaved painting prompts", prompt.value.type == "beforeunload")

        page.evaluate(AT_NEXT_WRITE % FULL)
        save(page, "Not saved. The browser's storage is full.")
        check("a save that failed is not counted", asks_before_leaving(page))
        save(page)
        check("and one that worked is", not asks_before_leaving(page))
        page.screenshot(path=rig.screenshots / "page.png")
        page.reload()
        check_same("a save and a reload keep it", rig.settled(page, "reloaded"), edited)

        page.evaluate(LOSE_CONTEXT, False)
        check_same("a lost context comes back with it", rig.settled(page, "restored"), edited)
        page.evaluate(LOSE_CONTEXT, True)
        check_same("between two frames too", rig.settled(page, "restored-hidden"), edited)

        page.select_option("#tool", "Lagoon")
        page.evaluate(AT_NEXT_WRITE % DAB)
        page.click("#save")
        page.wait_for_function("window.stored")
        is_unsaved = page.inner_text("#message") == "Not saved." and asks_before_leaving(page)
        check("a dab during a save is not counted as saved", is_unsaved)


def check_two_tabs(rig: Rig) -> None:
    with rig.page(example("webgl2")) as first:
        second = first.context.new_page()
        second.goto(first.url)
        before, painted = rig.settled(second, "second-tab"), []
        for page, y in [(first, 80), (second, 280)]:
            page.bring_to_front()
            page.select_option("#tool", "Lagoon")
            drag(page, (100, y), (540, y))
            painted.append(rig.settled(page, "one-tab"))
            check("a tab paints", differing(before, painted[-1]) > 5000)
            save(page)
        first.reload()
        both, half = rig.settled(first, "both-tabs"), HEIGHT // 2
        check_same("a second tab's save keeps the first's", both[:half], painted[0][:half])
        check_same("and its own", both[half:], painted[1][half:])


def check_gestures(rig: Rig) -> None:
    x, y = WIDTH // 2, HEIGHT // 2
    with rig.page(example("webgl2")) as page:
        before = rig.settled(page, "untouched")
        page.select_option("#tool", "Lagoon")
        # The first finger slides before the second lands, and the two end where they began.
        together = [(200, 150), (400, 150)]
        touch(page, [(160, 150)], together[:1], together, [(190, 150), (410, 150)], together)
        check_same("a pinch does not paint", rig.settled(page, "pinched-brush"), before)
        check("and leaves nothing to save", not asks_before_leaving(page))

        def zoom(doublings: int) -> None:
            page.mouse.move(x, y)
            page.mouse.wheel(0, -400 * doublings)

        zoom(-4)
        drag(page, (x - 60, y), (x + 60, y))
        zoom(4)
        afar = rig.settled(page, "from-afar")
        touch(page, [(0, y)], [(x, y)], [(WIDTH - 1, y)])
        check("a stroke from afar paints", differing(before, afar) > 5000)
        middle = slice(64, -64)
        check_same("with no gaps for a finger to fill", rig.settled(page, "from-near")[:, middle], afar[:, middle])
        touch(page, [(x, 60)], [(x + 100, 60)])
        check("a finger paints", differing(rig.settled(page, "finger")[:, middle], afar[:, middle]) > 1000)


def run(rig: Rig) -> None:
    check_keeping(rig)
    check_two_tabs(rig)
    check_gestures(rig)
