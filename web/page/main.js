// Starts the game and runs its frames. docs/web.md lists what the address may ask for.

import { watchGestures } from "./gestures.js";
import { Saving } from "./saving.js";
import { say, sayInstead, warn } from "./status.js";
import init, { Game, Screen } from "./tilewright_web.js";

const LOADING = "Loading…";

const query = new URLSearchParams(location.search);
const canvas = document.querySelector("canvas");
const element = (id) => document.getElementById(id);
const nextFrame = () => new Promise(requestAnimationFrame);
// Whether another frame would look different, animation aside.
let stale = true;
// Whether the WebGL context has been lost since the screen was opened, even if it is back by the next frame.
let contextWasLost = false;

function number(name) {
  const value = parseFloat(query.get(name));
  return Number.isFinite(value) ? value : undefined;
}

function setStale(value) {
  stale = value;
  canvas.ariaBusy = String(value);
}

// Without `saving` the map is only looked at.
function listen(game, saving) {
  const edited = () => {
    saving.showState();
    setStale(true);
  };
  watchGestures(canvas, {
    drag(from, to, factor) {
      game.drag(...from, ...to, factor);
      setStale(true);
    },
    brush: {
      active: () => saving && element("tool").value,
      begin: () => game.begin_stroke(),
      paint(from, to) {
        if (element("tool").value) game.paint(...from, ...to, element("tool").value);
        edited();
      },
      cancel() {
        game.cancel_stroke();
        edited();
      },
    },
  });
  if (!saving) return;
  // A save may bring in another tab's painting.
  element("save").onclick = () => saving.save().then(() => setStale(true));
  element("save").disabled = saving.isUnreadable;
  element("reset").onclick = () => confirm("Delete the save and all edits?") && saving.reset();
  element("editing").hidden = false;
}

// Waits for a WebGL context that is lost to come back.
async function openScreen() {
  const isLost = () => canvas.dataset.backend === "webgl2" && canvas.getContext("webgl2").isContextLost();
  for (;;) {
    while (isLost()) await nextFrame();
    contextWasLost = false;
    try {
      return await Screen.open(canvas, query.get("backend") !== "webgl2" && canvas.dataset.backend !== "webgl2");
    } catch (error) {
      if (!contextWasLost && !isLost()) throw error;
    }
  }
}

// Draws until the context is lost.
async function show(game, density) {
  const screen = await openScreen();
  const gl = screen.webgpu ? null : canvas.getContext("webgl2");
  // With WebGL's default, the last vertex, browsers on Metal and Direct3D emulate flat varyings in every draw call.
  const provoking = gl?.getExtension("WEBGL_provoking_vertex");
  provoking?.provokingVertexWEBGL(provoking.FIRST_VERTEX_CONVENTION_WEBGL);
  const isLost = () => contextWasLost || screen.lost() || gl?.isContextLost();
  canvas.dataset.backend = screen.webgpu ? "webgpu" : "webgl2";
  let size = "";
  for (let now = await nextFrame(); !isLost(); now = await nextFrame()) {
    // The density changes when the window goes to another monitor, or the page is zoomed.
    const sides = [canvas.clientWidth, canvas.clientHeight];
    const ratio = Math.min(devicePixelRatio, screen.longest_side() / Math.max(...sides));
    const pixels = sides.map((side) => Math.max(1, Math.round(side * ratio)));
    if (String(pixels) !== size) {
      game.resize(...pixels);
      game.zoom_by(ratio / density);
      [size, density, stale] = [String(pixels), ratio, true];
    }
    const stopped = number("time");
    if (stale || (stopped === undefined && game.animated())) {
      const loading = game.stream();
      setStale(screen.draw(game, stopped ?? now) || loading);
      game.take_warnings().forEach(warn);
      if (!stale) sayInstead(LOADING, "Drag to move. Scroll or pinch to zoom.");
    }
  }
  setStale(true);
  screen.free();
  return density;
}

async function main() {
  setStale(true);
  await init();
  const game = query.has("map") ? await Game.fetch(query.get("map"), query.get("level")) : Game.demo();
  const saving = query.has("map") ? null : await Saving.open(game);
  if (number("x") !== undefined && number("y") !== undefined) game.look_at(number("x"), number("y"));
  game.zoom_by(number("zoom") ?? 1);
  listen(game, saving);
  canvas.addEventListener("webglcontextlost", (event) => {
    // Without this the browser would not give the context back.
    event.preventDefault();
    contextWasLost = true;
  });
  for (let density = 1; ; ) density = await show(game, density);
}

main().catch((error) => {
  // Painting that was done before the failure can still be saved.
  if (!canvas.dataset.backend) element("editing").hidden = true;
  say(error.message);
  console.error(error);
});
