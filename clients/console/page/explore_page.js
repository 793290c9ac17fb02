// Exploring a fractal, and sending it to a screen. The daemon draws each view, as a job.
import { call } from "./api.js";
import { card, h, labelled, pageHeading } from "./dom.js";
import { group } from "./field.js";
import { movedView } from "./fractal_view.js";
import { jobList } from "./jobs_page.js";
import { formCard } from "./panels.js";
import { command, fieldsOfMethod, store, streamNamed } from "./store.js";
import { viewport } from "./viewport.js";
import { attempt, button, errorLine, selectOf, toast } from "./widgets.js";

const WIDTH_MAX = 1280;
const HISTORY_MAX = 50;
const COLOUR_FIELDS = ["palette", "light", "offset", "cycle", "interior"];
const PLACE_FIELDS = [
  "kind",
  "location",
  "center",
  "span",
  "rotate",
  "flip",
  "power",
  "c",
  "iterations",
];
const SLIDER_RANGES = { rotate: { min: -180, max: 180 }, power: undefined };

// These outlast the page, so that it opens where it was left.
let fields = {}; // of the Fractal call that gave the picture
let drawn; // that call's reply
let job; // the AbortController of the newest
const history = [];

const only = (object, names) =>
  Object.fromEntries(Object.entries(object).filter(([name]) => names.includes(name)));

// A request as the daemon reports it, less what it should choose afresh for each picture.
const reusable = ({ size, iterations, samples, precision, ...rest }) => rest;

export async function exploreStream(stream) {
  const { request } = await call("Snapshot", { stream });
  if (!request) throw new Error("this frame does not show a fractal yet; try again in a moment");
  fields = reusable(request);
  location.hash = "#/explore";
}

function changed(name, value) {
  // Another formula has other landmarks, and a location file brings a view of its own.
  const kept = name === "kind" || name === "location" ? only(fields, COLOUR_FIELDS) : fields;
  return { ...kept, [name]: value ?? undefined };
}

function sendCard() {
  const error = errorLine();
  const stream = selectOf();
  const duration = selectOf([
    ["1min", "1 minute"],
    ["10min", "10 minutes"],
    ["1h", "1 hour"],
    ["24h", "1 day"],
  ]);
  const show = button(
    "Show this picture",
    async () => {
      const name = stream.element.value;
      const isStill = streamNamed(name).scene === "still";
      await call("Fractal", {
        ...fields,
        show: name,
        for: isStill ? undefined : duration.element.value,
      });
      toast(`The picture is on “${name}”.`);
    },
    { style: "primary", error },
  );
  const zoom = button(
    "Zoom into it",
    async () => {
      const name = stream.element.value;
      const values = {
        scene: "fractal",
        mode: "zoom",
        locations: [drawn.location],
        ...only(fields, COLOUR_FIELDS),
      };
      if (streamNamed(name).scene === "playlist")
        await command("Set", {
          stream: name,
          item: streamNamed(name).values.items.length + 1,
          values,
        });
      else await command("Set", { stream: name, values });
      toast(`“${name}” now has a zoom into this place. Keep it on the stream's page.`);
    },
    { error },
  );
  const durationField = labelled("Show it for", duration.element);
  const update = () => {
    stream.update(store.streams.map(({ name }) => [name, name]));
    durationField.hidden = streamNamed(stream.element.value)?.scene === "still";
  };
  stream.element.onchange = update;
  const element = card(
    "Send to a screen",
    h("div.pair", {}, labelled("Stream", stream.element), durationField),
    h("div.row", {}, show, zoom),
    error,
  );
  return { element, update };
}

export function explorePage() {
  const error = errorLine();
  const view = viewport({
    onMove: () => job?.abort(),
    onPause: (move) =>
      attempt(() => draw({ ...fields, ...(drawn && movedView(drawn.request, move)) }), error),
  });

  // A new job cancels the one before it. If the view is refused, the last picture stays.
  async function draw(wanted, isStep = true) {
    job?.abort();
    job = new AbortController();
    const { signal } = job;
    const width = Math.min(
      Math.round((view.element.clientWidth || 640) * devicePixelRatio),
      WIDTH_MAX,
    );
    view.element.setAttribute("aria-busy", true);
    try {
      const size = `${width}x${Math.round((width * 9) / 16)}`;
      const reply = await call("Fractal", { samples: 2, ...wanted, size }, signal);
      const jpeg = Uint8Array.from(atob(reply.jpeg), (character) => character.charCodeAt(0));
      const bitmap = await createImageBitmap(new Blob([jpeg]));
      signal.throwIfAborted();
      if (isStep && drawn && history.push(fields) > HISTORY_MAX) history.shift();
      fields = wanted.location
        ? { ...reusable(reply.request), ...only(wanted, COLOUR_FIELDS) }
        : wanted;
      drawn = reply;
      error.textContent = "";
      view.show(bitmap);
      bitmap.close();
      parts.update();
    } catch (failure) {
      if (!signal.aborted) view.show();
      throw failure;
    } finally {
      if (job.signal === signal) view.element.removeAttribute("aria-busy");
    }
  }

  async function findMinibrot() {
    job?.abort();
    job = new AbortController();
    const where = only(drawn.request, ["kind", "center", "span", "power"]);
    const { request } = await call("Minibrot", where, job.signal);
    await draw({ ...reusable(request), ...only(fields, COLOUR_FIELDS) });
  }

  const target = {
    value: (name) =>
      fields[name] ??
      drawn?.request[name] ??
      fieldsOfMethod("Fractal").find((key) => key.name === name).default,
    source: (name) => (fields[name] === undefined ? "default" : "own"),
    set: (name, value, merge) => draw(changed(name, value), !merge),
    reset: (name) => draw(changed(name, null)),
  };
  const keys = (names) =>
    names.map((name) => ({
      ...fieldsOfMethod("Fractal").find((key) => key.name === name),
      ...(name in SLIDER_RANGES && { range: SLIDER_RANGES[name] }),
    }));
  const tool = (label, iconName, action) => button(label, action, { iconName, error });
  const jobs = jobList();
  const cards = [
    sendCard(),
    ...formCard("Colours", keys(COLOUR_FIELDS), target),
    ...formCard("Place", keys(PLACE_FIELDS), target),
  ];
  const parts = group(
    h(
      "div.split",
      {},
      h("div.title", {}, pageHeading("Explore"), h("span.note", {}, "Drag, pinch or scroll")),
      h(
        "div.stage",
        {},
        view.element,
        h(
          "div.toolbar",
          { role: "group", "aria-label": "Moves" },
          tool("Zoom in", "add", () => view.zoom(2)),
          tool("Zoom out", "less", () => view.zoom(0.5)),
          tool("Back", "undo", () => history.length > 0 && draw(history.pop(), false)),
          tool("Whole set", "reset", () => draw(changed("kind", fields.kind))),
          tool("Minibrot", "explore", findMinibrot),
        ),
        error,
        jobs.element,
      ),
      h(
        "div.settings.stack",
        {},
        cards.map(({ element }) => element),
      ),
    ),
    [...cards, jobs],
  );

  // The picture's size is known only once the page is laid out.
  let wasAway = true;
  const update = () => {
    if (wasAway && !store.away) queueMicrotask(() => attempt(() => draw(fields, false), error));
    wasAway = Boolean(store.away);
    parts.update();
  };
  return { element: parts.element, update };
}
