// Mouse, wheel, touch and pinch, as calls in the canvas's physical pixels.

// Wheels count in pixels, lines or pages.
const WHEEL_PIXELS = [1, 32, 800];
const PIXELS_TO_DOUBLE = 400;
// A pinch on a touchpad comes as small turns of the wheel with Ctrl.
const PINCH_PIXELS_TO_DOUBLE = 70;
// A finger paints only once it has moved this many CSS pixels, since until then it may be starting a pinch.
const TOUCH_SLOP = 8;
// A second finger takes back the first one's stroke, unless that has gone on for both this long and this far.
const DELIBERATE_MS = 1000;
const DELIBERATE_PIXELS = 100;

// While `brush.active()`, one pointer calls `brush.begin()`, `brush.paint(from, to)` and perhaps `brush.cancel()`.
// `drag(from, to, factor)` gets the rest.
export function watchGestures(canvas, { brush, drag }) {
  const pointers = new Map();
  // The stroke that the only pointer is making, if any.
  let stroke = null;
  const place = (event) => [
    (event.offsetX * canvas.width) / canvas.clientWidth,
    (event.offsetY * canvas.height) / canvas.clientHeight,
  ];
  const grip = () => {
    const [a, b = a] = pointers.values();
    return { middle: [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2], spread: Math.hypot(a[0] - b[0], a[1] - b[1]) };
  };

  const paintTo = (to) => {
    if (!stroke.begun) brush.begin();
    brush.paint(stroke.from, to);
    Object.assign(stroke, { begun: true, from: to });
  };
  const interrupt = ({ timeStamp }) => {
    const isDeliberate = stroke?.reach > DELIBERATE_PIXELS && timeStamp - stroke.down.timeStamp > DELIBERATE_MS;
    if (stroke?.begun && !isDeliberate) brush.cancel();
    stroke = null;
  };

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, place(event));
    interrupt(event);
    if (pointers.size === 1 && event.button === 0 && brush.active()) {
      stroke = { down: event, from: place(event), reach: 0, begun: false };
    }
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!pointers.has(event.pointerId)) return;
    const from = grip();
    pointers.set(event.pointerId, place(event));
    const to = grip();
    if (!stroke) return drag(from.middle, to.middle, from.spread && to.spread ? to.spread / from.spread : 1);
    stroke.reach = Math.max(stroke.reach, Math.hypot(event.x - stroke.down.x, event.y - stroke.down.y));
    if (event.pointerType !== "touch" || stroke.reach > TOUCH_SLOP) paintTo(place(event));
  });
  canvas.addEventListener("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && stroke && !stroke.begun) paintTo(place(event));
    stroke = null;
  });
  canvas.addEventListener("pointercancel", (event) => {
    pointers.delete(event.pointerId);
    interrupt(event);
  });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  const wheel = (event) => {
    event.preventDefault();
    const turned = event.deltaY * WHEEL_PIXELS[event.deltaMode];
    drag(place(event), place(event), 2 ** (-turned / (event.ctrlKey ? PINCH_PIXELS_TO_DOUBLE : PIXELS_TO_DOUBLE)));
  };
  canvas.addEventListener("wheel", wheel, { passive: false });
}
