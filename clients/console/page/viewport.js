// A picture that can be dragged, pinched, turned with the wheel, and moved by keys. It moves at
// once, and asks for a sharp picture when the movement pauses.
import { h } from "./dom.js";

const PAUSE_MS = 150;
const KEY_MOVES = {
  ArrowLeft: [0.15, 0],
  ArrowRight: [-0.15, 0],
  ArrowUp: [0, 0.15],
  ArrowDown: [0, -0.15],
};
const KEY_ZOOMS = { "+": 2, "=": 2, "-": 0.5 };

// `onMove` is called at each movement, and `onPause` with the whole of it: { scale, x, y }, in
// heights of the picture from its middle.
export function viewport({ onMove, onPause }) {
  const canvas = h("canvas.drawn");
  const element = h(
    "div.picture.viewport",
    {
      tabIndex: 0,
      role: "application",
      "aria-label": "The fractal. The arrow keys move it, and plus and minus zoom.",
    },
    canvas,
  );
  const pointers = new Map();
  let move, timer;

  function setMove(scale, x, y) {
    move = { scale, x, y };
    canvas.style.transform = `translate(${(100 * x * canvas.height) / canvas.width}%, ${100 * y}%) scale(${scale})`;
  }

  // Enlarges by `factor` about the point `from`, and takes that point to `to`.
  function apply(factor, from = [0, 0], to = from) {
    setMove(
      move.scale * factor,
      (move.x - from[0]) * factor + to[0],
      (move.y - from[1]) * factor + to[1],
    );
    onMove();
    clearTimeout(timer);
    timer = setTimeout(() => onPause(move), PAUSE_MS);
  }

  function pointOf({ clientX, clientY }) {
    const { left, top, width, height } = element.getBoundingClientRect();
    return [(clientX - left - width / 2) / height, (clientY - top - height / 2) / height];
  }

  // The middle of the first two pointers, and how far apart they are.
  function grip() {
    const [a, b = a] = pointers.values();
    return {
      middle: [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2],
      spread: Math.hypot(a[0] - b[0], a[1] - b[1]),
    };
  }

  element.onpointerdown = (event) => {
    element.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, pointOf(event));
  };
  element.onpointermove = (event) => {
    if (!pointers.has(event.pointerId)) return;
    const before = grip();
    pointers.set(event.pointerId, pointOf(event));
    const after = grip();
    apply(
      before.spread && after.spread ? after.spread / before.spread : 1,
      before.middle,
      after.middle,
    );
  };
  element.onpointerup = element.onpointercancel = (event) => pointers.delete(event.pointerId);
  element.ondblclick = (event) => apply(2, pointOf(event));
  element.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      apply(2 ** (-event.deltaY / (event.deltaMode ? 8 : 240)), pointOf(event));
    },
    { passive: false },
  );
  element.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (KEY_MOVES[event.key]) apply(1, [0, 0], KEY_MOVES[event.key]);
    else if (KEY_ZOOMS[event.key]) apply(KEY_ZOOMS[event.key]);
    else return;
    event.preventDefault();
  };

  // Shows a new picture, or else the same one, with no movement.
  function show(bitmap) {
    if (bitmap) {
      Object.assign(canvas, { width: bitmap.width, height: bitmap.height });
      canvas.getContext("2d").drawImage(bitmap, 0, 0);
    }
    clearTimeout(timer);
    setMove(1, 0, 0);
  }
  show();
  return { element, show, zoom: apply };
}
