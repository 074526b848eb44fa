// Mouse, wheel, touch and pinch, as calls in the canvas's physical pixels.

// Wheels count in pixels, lines or pages.
const WHEEL_PIXELS = [1, 32, 800];
const PIXELS_TO_DOUBLE = 400;
// A pinch on a touchpad comes as small turns of the wheel with Ctrl.
const PINCH_PIXELS_TO_DOUBLE = 70;

// `stroke(from, to)` is offered what one pointer does, and says whether it took it.
// `drag(from, to, factor)` gets the rest.
export function watchGestures(canvas, { stroke, drag }) {
  const pointers = new Map();
  let pinched = false;
  const place = (event) => [
    (event.offsetX * canvas.width) / canvas.clientWidth,
    (event.offsetY * canvas.height) / canvas.clientHeight,
  ];
  const grip = () => {
    const [a, b = a] = pointers.values();
    return { middle: [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2], spread: Math.hypot(a[0] - b[0], a[1] - b[1]) };
  };

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, place(event));
    pinched = pointers.size > 1;
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!pointers.has(event.pointerId)) return;
    const from = grip();
    pointers.set(event.pointerId, place(event));
    const to = grip();
    if (!pinched && event.buttons === 1 && stroke(from.middle, to.middle)) return;
    drag(from.middle, to.middle, from.spread && to.spread ? to.spread / from.spread : 1);
  });
  // A tap paints when it ends, since until then it may be the start of a pinch.
  canvas.addEventListener("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && !pinched && event.button === 0) stroke(place(event), place(event));
  });
  canvas.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  const wheel = (event) => {
    event.preventDefault();
    const turned = event.deltaY * WHEEL_PIXELS[event.deltaMode];
    drag(place(event), place(event), 2 ** (-turned / (event.ctrlKey ? PINCH_PIXELS_TO_DOUBLE : PIXELS_TO_DOUBLE)));
  };
  canvas.addEventListener("wheel", wheel, { passive: false });
}
