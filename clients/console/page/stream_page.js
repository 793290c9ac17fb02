// One stream: its picture and its main buttons, which stay in sight above its tabs.
import { h, pageHeading, setEnabled, setText, viewList, viewSlot } from "./dom.js";
import { exploreStream } from "./explore_page.js";
import { icon } from "./icons.js";
import { livePicture } from "./pictures.js";
import { command, streamNamed } from "./store.js";
import { ITEM_TABS, STREAM_TABS, scenePicker } from "./stream_tabs.js";
import { describeStream, showStream, verdictOf } from "./streams_page.js";
import { itemTarget, streamTarget } from "./targets.js";
import { badge, button, confirmThen, toast } from "./widgets.js";
import { counted, labelOf } from "./words.js";

const PICTURE_PERIOD_MS = 40;

function toolbar(stream) {
  const tool = (label, iconName, action) => button(label, action, { iconName });
  const pause = tool("Pause", "pause", () =>
    command(streamNamed(stream).state === "paused" ? "Resume" : "Pause", { stream }),
  );
  const next = tool("Next", "next", () => command("Next", { stream }));
  const undo = tool("Undo", "undo", () => command("Undo", { stream }));
  const reset = tool("Reset", "reset", () =>
    confirmThen(
      `Reset “${stream}”?`,
      "Every setting goes back to what the configuration file says, kept ones too. Undo takes this back.",
      "Reset",
      () => command("Reset", { stream }),
    ),
  );
  const keep = tool("Keep", "keep", async () => {
    await command("Keep", { stream });
    toast("Kept. These settings now outlast a restart or a power cut.");
  });

  const update = ({ state, scene, sources, undo_steps }) => {
    const label = state === "paused" ? "Resume" : "Pause";
    if (pause.textContent !== label)
      pause.replaceChildren(icon(state === "paused" ? "play" : "pause"), h("span", {}, label));
    const count = (source) => Object.values(sources).filter((each) => each === source).length;
    setEnabled(next, scene === "playlist" || scene === "fractal");
    setEnabled(undo, undo_steps > 0);
    setEnabled(reset, count("set") + count("kept") > 0);
    setEnabled(keep, count("set") > 0);
    keep.classList.toggle("primary", count("set") > 0);
    keep.lastChild.dataset.count = count("set") || "";
    keep.setAttribute(
      "aria-label",
      count("set") ? `Keep ${counted(count("set"), "change")}` : "Keep",
    );
  };
  const element = h(
    "div.toolbar",
    { role: "group", "aria-label": "Commands" },
    pause,
    next,
    undo,
    reset,
    keep,
  );
  return { element, update };
}

// The tabs of the stream, or of its item with that number.
function editor(stream, item) {
  const target = item ? itemTarget(stream, item) : streamTarget(stream);
  const tabs = item ? ITEM_TABS : STREAM_TABS;
  const [links, picker, panel] = [h("nav.tabs", { "aria-label": "Settings" }), h("div"), h("div")];
  const title = h("h2.grow", { tabIndex: -1 });
  const showPanel = viewSlot(panel);
  const showPicker = viewSlot(picker);
  const showLinks = viewList(
    links,
    ([name]) => name,
    ([name]) => {
      const element = h(
        "a",
        { href: `#/stream/${stream}/${name}${item ? `/${item}` : ""}` },
        labelOf(name),
      );
      return { element, update: ([, isOpen]) => element.setAttribute("aria-current", isOpen) };
    },
  );
  const itemHead =
    item &&
    h(
      "div.row.item-head",
      {},
      h(
        "a.button.icon.quiet",
        { href: `#/stream/${stream}`, "aria-label": "Back to the playlist" },
        icon("back"),
      ),
      title,
      button("Show now", () => command("Jump", { stream, item }), { iconName: "play" }),
    );

  const update = (wanted) => {
    const tab = Object.hasOwn(tabs, wanted) ? wanted : "scene";
    const scene = target.value("scene");
    setText(title, `Item ${item}: ${labelOf(scene)}`);
    showLinks(Object.keys(tabs).map((name) => [name, name === tab]));
    picker.hidden = tab !== "scene";
    showPicker("picker", () => scenePicker(scene, target, Boolean(item)));
    showPanel(`${tab} ${scene}`, () => tabs[tab](scene, target, stream));
  };
  return { element: h("div.stack", {}, itemHead, links, picker, panel), update };
}

export function streamPage(stream) {
  const picture = livePicture(PICTURE_PERIOD_MS, `What ${stream} shows now`);
  const [health, tools, details] = [badge(), toolbar(stream), h("p.note.details")];
  const explore = button("Explore this view", () => exploreStream(stream), { iconName: "explore" });
  const settings = h("div.settings");
  const showEditor = viewSlot(settings);
  const element = h(
    "div.split",
    {},
    h(
      "div.title",
      {},
      h("a.button.icon.quiet", { href: "#/", "aria-label": "All streams" }, icon("back")),
      pageHeading(stream),
      health.element,
    ),
    h("div.stage", {}, picture.element, tools.element, h("div.row.below", {}, details, explore)),
    settings,
  );

  const update = ([, , tab, number]) => {
    const current = streamNamed(stream);
    const item = current.values.items?.[number - 1] ? Number(number) : 0;
    showStream(picture, current, "medium");
    health.update(verdictOf(current));
    tools.update(current);
    setText(details, describeStream(current));
    explore.hidden = current.showing !== "fractal";
    const wasEditing = settings.hasChildNodes();
    if (showEditor(item, () => editor(stream, item), tab) && wasEditing) {
      scrollTo(0, 0);
      settings
        .querySelector("h2[tabindex], .tabs [aria-current=true]")
        .focus({ preventScroll: true });
    }
  };
  return { element, update };
}
