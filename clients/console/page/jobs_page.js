// The daemon's jobs, whoever asked for them, and counting pi.
import { call } from "./api.js";
import { card, h, labelled, pageHeading, setText, viewList } from "./dom.js";
import { command, store } from "./store.js";
import { button, errorLine, selectOf } from "./widgets.js";
import { durationText, labelOf } from "./words.js";

const roughly = (seconds) =>
  durationText(seconds < 120 ? Math.ceil(seconds) : 60 * Math.round(seconds / 60));

function jobRow({ id, kind }) {
  const name = `${labelOf(kind)}, job ${id}`;
  const [bar, details] = [h("progress", { "aria-label": name }), h("span.note")];
  const cancel = button("Cancel", () => command("Cancel", { id }));
  cancel.setAttribute("aria-label", `Cancel job ${id}`);
  const update = ({ state, progress, stage, seconds_left }) => {
    bar.value = progress;
    setText(
      details,
      state === "waiting"
        ? "Waiting for memory"
        : [
            `${Math.floor(100 * progress)} %`,
            stage,
            seconds_left > 0 && `about ${roughly(seconds_left)} left`,
          ]
            .filter(Boolean)
            .join(" · "),
    );
  };
  const summary = h("div.lines.grow", {}, h("strong", {}, name), details, bar);
  return { element: h("li.row", {}, summary, cancel), update };
}

// Its update takes no data, and lists the present jobs.
export function jobList() {
  const element = h("ul.stack.jobs", { "aria-label": "Jobs" });
  const showRows = viewList(element, ({ id }) => id, jobRow);
  return { element, update: () => showRows(store.away ? [] : store.jobs) };
}

function piCard() {
  const error = errorLine();
  const radius = h("input", { type: "text", value: "1e12" });
  const stream = selectOf();
  const result = h("p.figure", { role: "status" });
  const count = button(
    "Count",
    async () => {
      const shown = stream.element.value ? { show: stream.element.value, for: "1min" } : {};
      setText(result, "");
      const { proven } = await call("Pi", { radius: radius.value, ...shown });
      setText(result, `π = ${proven}…`);
    },
    { style: "primary", error },
  );
  const element = card(
    "Count pi",
    h(
      "p.note",
      {},
      "Counts the lattice points in a circle, which proves digits of π. A stream shows the result for a minute.",
    ),
    h("div.pair", {}, labelled("Radius", radius), labelled("Show it on", stream.element)),
    h("div.row", {}, count, result),
    error,
  );
  const update = () =>
    stream.update([["", "No stream"], ...store.streams.map(({ name }) => [name, name])]);
  return { element, update };
}

export function jobsPage() {
  const [jobs, pi] = [jobList(), piCard()];
  const none = h(
    "p.note",
    {},
    "Nothing is being computed. Fractals, films and counts of π are listed here while they run.",
  );
  const update = () => {
    jobs.update();
    pi.update();
    none.hidden = jobs.element.hasChildNodes();
  };
  return {
    element: h(
      "div.stack.narrow",
      {},
      h("div.title", {}, pageHeading("Jobs")),
      card("Under way", jobs.element, none),
      pi.element,
    ),
    update,
  };
}
