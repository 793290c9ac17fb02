// Sends the fingers, the mouse and its wheel to the view's stream, in the messages that
// touch_message.h lists. It follows view.html's script, and only under shimmer-web --touch.
"use strict";
// The server lifts the fingers of a page that falls silent, so fingers at rest are vouched for.
const HOLD_PERIOD_MS = 500;

// The server takes few sockets, so a page has one only while it is being played with.
const SOCKET_IDLE_MS = 10000;

// Moves are dropped beyond this many unsent messages, so that a slow network causes no backlog.
const BACKLOG_MAX = 100;
const MESSAGE_BYTES = 32;

const POINTER_IDLE_MS = 3000;

// A notch of the wheel in pixels, lines and pages, which are the values of `deltaMode`.
const NOTCH = [120, 3, 1];

const fingersDown = new Set();
let socket,
  unsent = [],
  sentAt,
  retryAt = 0,
  pointerTimer;

function connect() {
  const opened = new WebSocket(`${root.replace(/^http/, "ws")}/touch/${path}`);
  opened.onopen = () => {
    for (const message of unsent.splice(0)) opened.send(message);
  };
  opened.onclose = () => {
    if (socket !== opened) return;
    socket = undefined;
    retryAt = performance.now() + RETRY_MS;
  };
  socket = opened;
  unsent = [];
}

// The server lifts the fingers of a socket that closes.
function disconnect() {
  fingersDown.clear();
  socket?.close();
  socket = undefined;
}

function send(message) {
  if (!socket && performance.now() >= retryAt) connect();
  sentAt = performance.now();
  if (socket?.readyState === WebSocket.OPEN) socket.send(message);
  else if (socket) unsent.push(message);
}

function sendUnlessBehind(message) {
  if (!socket || unsent.length + socket.bufferedAmount / MESSAGE_BYTES < BACKLOG_MAX) send(message);
}

// Returns "X Y" in fractions of the frame, which are beyond 0 to 1 on the black bars.
function placeOf({ clientX, clientY }) {
  const box = canvas.getBoundingClientRect();
  const scales = [box.width / canvas.width, box.height / canvas.height];
  const even = (canvas.style.objectFit === "cover" ? Math.max : Math.min)(...scales);
  const [across, down] = canvas.style.objectFit === "fill" ? scales : [even, even];
  const x = 0.5 + (clientX - box.left - box.width / 2) / (across * canvas.width);
  const y = 0.5 + (clientY - box.top - box.height / 2) / (down * canvas.height);
  return `${x.toFixed(5)} ${y.toFixed(5)}`;
}

function showPointer() {
  canvas.style.cursor = "crosshair";
  clearTimeout(pointerTimer);
  pointerTimer = setTimeout(() => (canvas.style.cursor = ""), POINTER_IDLE_MS);
}

function lift({ pointerId }) {
  if (fingersDown.delete(pointerId)) send(`lift ${pointerId}`);
}

canvas.onpointerdown = (event) => {
  if (event.button !== 0) return;
  canvas.setPointerCapture(event.pointerId);
  fingersDown.add(event.pointerId);
  send(`touch ${event.pointerId} ${placeOf(event)}`);
};
canvas.onpointermove = (event) => {
  if (event.pointerType === "mouse") showPointer();
  if (fingersDown.has(event.pointerId))
    sendUnlessBehind(`touch ${event.pointerId} ${placeOf(event)}`);
};
canvas.onpointerup = canvas.onpointercancel = canvas.onlostpointercapture = lift;
canvas.addEventListener(
  "wheel",
  (event) => {
    event.preventDefault();
    const notches = -event.deltaY / NOTCH[event.deltaMode];
    sendUnlessBehind(`wheel ${notches.toFixed(3)} ${placeOf(event)}`);
  },
  { passive: false },
);

// A phone has no other way to fill its screen, but a mouse's clicks belong to the scene.
const fillScreen = canvas.onclick;
canvas.onclick = (event) => event.pointerType === "mouse" || fillScreen();
canvas.oncontextmenu = () => false;
Object.assign(canvas.style, {
  touchAction: "none",
  userSelect: "none",
  webkitTapHighlightColor: "transparent",
});

addEventListener("blur", disconnect);
addEventListener("pagehide", disconnect);
document.addEventListener("visibilitychange", disconnect);
setInterval(() => {
  if (fingersDown.size > 0) sendUnlessBehind("hold");
  else if (performance.now() - sentAt > SOCKET_IDLE_MS) disconnect();
}, HOLD_PERIOD_MS);
