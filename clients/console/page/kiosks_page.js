// The other kiosks: each one's name, picture and health.
import { get } from "./api.js";
import { h, pageHeading, setText, sleepWhileHidden, viewList } from "./dom.js";
import { livePicture } from "./pictures.js";
import { badgeList, screenList } from "./screens.js";
import { badge } from "./widgets.js";
import { counted, sentence, streamVerdict } from "./words.js";

const POLL_MS = 2000;
const PICTURE_PERIOD_MS = 1500;
const TEXT_MAX = 400;
const LIST_MAX = 64;

const textOf = (value) => (typeof value === "string" ? value.slice(0, TEXT_MAX) : "");

// A peer may say anything, so only short strings are taken from it.
const recordsOf = (list, keys) =>
  (Array.isArray(list) ? list.slice(0, LIST_MAX) : []).map((record) =>
    Object.fromEntries(keys.map((key) => [key, textOf(record?.[key])])),
  );

function kioskOf({ url, name, health, away }) {
  const streams = recordsOf(health?.streams, ["name", "state"]);
  const screens = recordsOf(health?.screens, ["name", "state", "stream", "trouble"]);
  // The picture is of what a screen shows, if the kiosk says so.
  const shown = [
    ...screens.map(({ stream }) => stream),
    ...streams.map((stream) => stream.name),
  ].find((stream) => /^[\w-]{1,32}$/.test(stream));
  const trouble = away ?? textOf(health.trouble);
  return {
    url,
    name: name ?? (textOf(health?.name) || new URL(url).host),
    streams,
    screens,
    shown,
    trouble,
    isAway: Boolean(away),
  };
}

function kioskTile({ url }, index) {
  const picture = livePicture(PICTURE_PERIOD_MS);
  const link = h("a", { href: url, target: "_blank", rel: "noreferrer", dir: "auto" });
  const [health, cause, screens] = [badge(), h("p.cause"), screenList()];
  const streams = badgeList("Streams", (stream) => {
    const { level, text } = streamVerdict(stream);
    return {
      level,
      text: level === "good" ? stream.name : `${stream.name}: ${text.toLowerCase()}`,
    };
  });
  const element = h(
    "li.tile",
    {},
    picture.element,
    h(
      "div.about",
      {},
      h("div.row", {}, h("h2.grow", {}, link), health.element),
      cause,
      screens.element,
      streams.element,
    ),
  );
  const update = (kiosk) => {
    setText(link, kiosk.name);
    setText(cause, kiosk.trouble && sentence(kiosk.trouble));
    element.classList.toggle("alarm", Boolean(kiosk.trouble));
    health.update(
      kiosk.trouble
        ? { level: "alarm", text: kiosk.isAway ? "No answer" : "Needs attention" }
        : { level: "good", text: "All is well" },
    );
    if (kiosk.shown) picture.update(`snapshot/${kiosk.shown}.jpg?peer=${index}`);
    else picture.update(null, "No live picture");
    screens.update(kiosk.screens);
    streams.update(kiosk.streams);
  };
  return { element, update };
}

export function kiosksPage() {
  const [tiles, summary] = [h("ul.tiles.dense"), badge()];
  const showTiles = viewList(tiles, ({ url }, index) => `${index} ${url}`, kioskTile);
  const element = h(
    "div.stack",
    {},
    h("div.title", {}, pageHeading("Kiosks")),
    h("p", { role: "status" }, summary.element),
    tiles,
  );
  summary.update({ level: "idle", text: "Asking each kiosk…" });

  async function poll() {
    const kiosks = (await get("peers")).peers.map(kioskOf);
    const troubled = kiosks.filter(({ trouble }) => trouble).map(({ name }) => name);
    showTiles(kiosks);
    summary.update(
      troubled.length > 0
        ? {
            level: "alarm",
            text: `Trouble at ${troubled.length} of ${kiosks.length}: ${troubled.join(", ")}`,
          }
        : { level: "good", text: `All is well at ${counted(kiosks.length, "kiosk")}` },
    );
  }
  (async () => {
    do {
      await poll().catch(() =>
        summary.update({ level: "warning", text: "This list is out of date" }),
      );
      await sleepWhileHidden(POLL_MS);
    } while (element.isConnected);
  })();
  return { element };
}
