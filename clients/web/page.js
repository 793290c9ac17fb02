// How the overview and the view talk to shimmer-web.
//
// A browser opens only six connections to a server, for all its tabs together. So the pages make
// short requests, which take turns, rather than endless ones, and hidden pages make none.
"use strict";
const RETRY_MS = 1000;
const HEALTH_TIMEOUT_MS = 10000;
const PICTURE_TIMEOUT_MS = 20000;

// Waits for at least `ms`, and then until the page is visible.
async function pause(ms) {
  if (ms > 0) await new Promise((wake) => setTimeout(wake, ms));
  while (document.hidden) {
    await new Promise((wake) =>
      document.addEventListener("visibilitychange", wake, { once: true }),
    );
  }
}

// Leaves equal text alone, so that a selection survives and a screen reader does not repeat it.
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

// Returns the contents of streams.json. If they cannot be had, `streams` is missing, `trouble` says
// why, and `late` is true if the request may never have left the browser.
async function fetchHealth(url) {
  try {
    const signal = AbortSignal.timeout(HEALTH_TIMEOUT_MS);
    return await (await fetch(url, { cache: "no-store", signal })).json();
  } catch (error) {
    if (error instanceof DOMException)
      return {
        late: true,
        trouble:
          "waiting for an answer; if this browser has MJPEG tabs open, " +
          "close them, and otherwise check the network and shimmer-web",
      };
    return { trouble: "shimmer-web does not answer; check that it runs, and check the network" };
  }
}

// The trouble with the streams, leaving aside any with the kiosk's own screens.
function streamTrouble(health) {
  return health.trouble === health.screen_trouble ? undefined : health.trouble;
}

// The priority is low so that a request for health overtakes the pictures that are waiting.
function fetchPictures(url, headers) {
  const signal = AbortSignal.timeout(PICTURE_TIMEOUT_MS);
  return fetch(url, { cache: "no-store", priority: "low", headers, signal });
}
