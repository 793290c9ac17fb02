// Live pictures. However many there are, they take turns on two connections, and one that is out of
// sight asks for nothing.
import { request } from "./api.js";
import { h, sleepWhileHidden } from "./dom.js";

const CONNECTIONS = 2;
const RETRY_MS = 1000;
const STILL_MS = 250;
const TIMEOUT_MS = 10000;

const pictures = new Map(); // by canvas
const observer = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries)
    if (pictures.has(target)) pictures.get(target).isInSight = isIntersecting;
});

// Its update takes the path of a snapshot, and any words to put over it. With a path of null, the
// last picture stays, in grey.
export function livePicture(periodMs, label) {
  const canvas = h(
    "canvas",
    label ? { role: "img", "aria-label": label } : { "aria-hidden": true },
  );
  const picture = { canvas, periodMs, due: 0 };
  pictures.set(canvas, picture);
  observer.observe(canvas);
  const element = h("div.picture", {}, canvas);
  const update = (path, words = "") => {
    picture.path = path;
    element.dataset.words = words;
    element.classList.toggle("stale", !path);
  };
  return { element, update };
}

// Returns whether there was a new frame.
async function fetchFrame(picture) {
  const response = await request(picture.path, {
    headers: picture.tag ? { "If-None-Match": picture.tag } : {},
    priority: "low",
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  const jpeg = await response.blob();
  if (response.status === 304) return false;
  const bitmap = await createImageBitmap(jpeg);
  const { canvas } = picture;
  if (canvas.width !== bitmap.width || canvas.height !== bitmap.height)
    Object.assign(canvas, { width: bitmap.width, height: bitmap.height });
  canvas.getContext("2d").drawImage(bitmap, 0, 0);
  canvas.classList.add("drawn");
  bitmap.close();
  picture.tag = response.headers.get("ETag");
  return true;
}

function mostOverdue() {
  let best;
  for (const [canvas, picture] of pictures) {
    if (!canvas.isConnected) {
      observer.unobserve(canvas);
      pictures.delete(canvas);
    } else if (picture.path && picture.isInSight && picture.due < (best?.due ?? Infinity)) {
      best = picture;
    }
  }
  return best;
}

async function serve() {
  for (;;) {
    const picture = document.hidden ? undefined : mostOverdue();
    const start = performance.now();
    if (!picture || picture.due > start) {
      await sleepWhileHidden(Math.min((picture?.due ?? Infinity) - start, STILL_MS));
      continue;
    }
    picture.due = Infinity;
    const restMs = await fetchFrame(picture).then(
      (isNew) => (isNew ? 0 : STILL_MS),
      () => RETRY_MS,
    );
    picture.due = Math.max(start + picture.periodMs, performance.now() + restMs);
  }
}

for (let i = 0; i < CONNECTIONS; i++) serve();
