// Starts the game and runs its frames. docs/web.md lists what the address may ask for.

import { watchGestures } from "./gestures.js";
import { deleteSave, readSave, writeSave } from "./storage.js";
import init, { Game, Screen } from "./tilewright_web.js";

// Between dabs of the brush, in physical pixels.
const BRUSH_STEP = 6;

const query = new URLSearchParams(location.search);
const canvas = document.querySelector("canvas");
const element = (id) => document.getElementById(id);
const say = (text) => (element("message").textContent = text);
const nextFrame = () => new Promise(requestAnimationFrame);
// Whether another frame would look different, animation aside.
let stale = true;

function number(name) {
  const value = parseFloat(query.get(name));
  return Number.isFinite(value) ? value : undefined;
}

function setStale(value) {
  stale = value;
  canvas.ariaBusy = String(value);
}

async function openDemo() {
  const game = Game.demo();
  const reporting = (work) => () => work().catch((error) => say(error.message));
  element("editing").hidden = false;
  element("save").onclick = reporting(async () => {
    await writeSave(game.save());
    say("Saved.");
  });
  element("reset").onclick = reporting(async () => {
    if (!confirm("Delete the save and all edits?")) return;
    await deleteSave();
    location.reload();
  });
  try {
    const saved = await readSave();
    if (saved) game.restore(saved);
  } catch (error) {
    // Saving would replace what could not be read.
    element("save").disabled = true;
    say(error.message);
  }
  return game;
}

function listen(game) {
  watchGestures(canvas, {
    drag(from, to, factor) {
      game.drag(...from, ...to, factor);
      setStale(true);
    },
    stroke([x0, y0], [x1, y1]) {
      const terrain = element("tool").value;
      if (!terrain || element("editing").hidden) return false;
      const steps = Math.floor(Math.hypot(x1 - x0, y1 - y0) / BRUSH_STEP) + 1;
      for (let step = 0; step <= steps; step++) {
        game.paint(x0 + ((x1 - x0) * step) / steps, y0 + ((y1 - y0) * step) / steps, terrain);
      }
      if (!element("save").disabled) say("Not saved.");
      setStale(true);
      return true;
    },
  });
}

// Draws until the context is lost, and returns when a new one can be had.
async function show(game, density) {
  const screen = await Screen.open(canvas, query.get("backend") !== "webgl2");
  const gl = screen.webgpu ? null : canvas.getContext("webgl2");
  canvas.dataset.backend = screen.webgpu ? "webgpu" : "webgl2";
  let size = "";
  for (let now = await nextFrame(); !screen.lost() && !gl?.isContextLost(); now = await nextFrame()) {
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
    }
  }
  setStale(true);
  screen.free();
  while (gl?.isContextLost()) await nextFrame();
  return density;
}

async function main() {
  setStale(true);
  await init();
  say("Drag to move. Scroll or pinch to zoom.");
  const game = query.has("map") ? await Game.fetch(query.get("map"), query.get("level")) : await openDemo();
  if (number("x") !== undefined && number("y") !== undefined) game.look_at(number("x"), number("y"));
  game.zoom_by(number("zoom") ?? 1);
  listen(game);
  // Without this the browser would not give the context back.
  canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
  for (let density = 1; ; ) density = await show(game, density);
}

main().catch((error) => {
  say(error.message);
  console.error(error);
});
