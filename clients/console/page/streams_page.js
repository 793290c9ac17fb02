// Every stream, live, and adding one.
import { h, labelled, pageHeading, setText, viewList } from "./dom.js";
import { livePicture } from "./pictures.js";
import { screenList } from "./screens.js";
import { command, store } from "./store.js";
import { badge, button, confirmThen, selectOf } from "./widgets.js";
import { labelOf, streamVerdict } from "./words.js";

const PICTURE_PERIOD_MS = 100;

export function verdictOf(stream) {
  if (store.away) return { level: "idle", text: "Not known" };
  const ring = store.health.streams.find(({ name }) => name === stream.name);
  return streamVerdict(ring?.state === "stalled" ? ring : stream);
}

export function describeStream({ scene, showing, values: { width, height, fps } }) {
  const what = labelOf(scene) + (showing && showing !== scene ? `: ${labelOf(showing)}` : "");
  return `${what} · ${width} × ${height} · ${fps} fps`;
}

export function showStream(picture, { name, state }, size) {
  if (store.away) picture.update(null, store.away.title);
  else picture.update(`snapshot/${name}.jpg?size=${size}`, state === "closed" ? "Closed" : "");
}

function streamTile({ name }) {
  const picture = livePicture(PICTURE_PERIOD_MS);
  const [health, details] = [badge(), h("p.note")];
  const unkept = h("span.source", { "data-source": "set" }, "not kept");
  const element = h(
    "li.tile",
    {},
    picture.element,
    h(
      "div.about",
      {},
      h(
        "div.row",
        {},
        h("h2.grow", {}, h("a", { href: `#/stream/${name}` }, name)),
        health.element,
      ),
      h("div.row", {}, details, unkept),
    ),
  );
  const update = (stream) => {
    showStream(picture, stream, "small");
    health.update(verdictOf(stream));
    setText(details, describeStream(stream));
    unkept.hidden = !Object.values(stream.sources).includes("set");
  };
  return { element, update };
}

function askForStream() {
  const name = h("input", {
    type: "text",
    required: true,
    autocapitalize: "off",
    spellcheck: false,
  });
  const scene = selectOf(store.scenes.map((each) => [each.name, labelOf(each.name)])).element;
  const sizes = new Set([
    ...store.streams.map(({ values }) => `${values.width} × ${values.height}`),
    "1280 × 720",
    "1920 × 1080",
    "1080 × 1920",
    "3840 × 2160",
  ]);
  const size = selectOf([...sizes].map((each) => [each, each])).element;
  const fields = [
    labelled("Name: letters, digits, - and _", name),
    h("div.pair", {}, labelled("Scene", scene), labelled("Size", size)),
  ];
  confirmThen("Add a stream", fields, "Add", async () => {
    const [stream, [width, height]] = [name.value.trim(), size.value.split(" × ")];
    await command("AddStream", { stream, values: { scene: scene.value, width, height } });
    location.hash = `#/stream/${stream}`;
  });
}

export function streamsPage() {
  const [tiles, removed, screens] = [h("ul.tiles"), h("div.row"), screenList()];
  const showTiles = viewList(tiles, ({ name }) => name, streamTile);
  const showRemoved = viewList(
    removed,
    (name) => name,
    (stream) => ({
      element: button(`Bring back “${stream}”`, () => command("AddStream", { stream }), {
        iconName: "undo",
      }),
    }),
  );
  const element = h(
    "div.stack",
    {},
    h(
      "div.title",
      {},
      pageHeading("Streams"),
      button("Add a stream", askForStream, { iconName: "add" }),
    ),
    screens.element,
    tiles,
    removed,
  );
  const update = () => {
    showTiles(store.streams);
    showRemoved(store.status.removed ?? []);
    screens.update(store.health.screens ?? []);
  };
  return { element, update };
}
