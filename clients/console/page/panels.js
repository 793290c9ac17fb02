// Sorts a scene's keys into the panels that a stream and a playlist's item share. A key that this
// file does not know lands under "Scene", so a new one needs no change here.
import { card, h } from "./dom.js";
import { field, form, group } from "./field.js";
import { keysOfScene } from "./store.js";
import { button } from "./widgets.js";
import { labelOf } from "./words.js";

const SECTIONS = [
  ["elsewhere", /^(name|scene|items|hours)$/],
  ["frame", /^(width|height|fps)$/],
  ["touch", /^(touch|idle)$/],
  ["caption", /^caption/],
  ["logo", /^logo/],
  ["colours", /^(palette|background|interior|offset|cycle|light|brightness)$/],
  ["scene", /./],
];

// What people change most often comes first.
const FIRST_KEYS = ["palette", "picture", "tank", "mode", "pattern", "rule", "speed"];

const PLACEHOLDERS = {
  life: ["generation", "population"],
  fractal: ["zoom", "depth"],
  pi: ["pi", "digits", "radius", "points"],
};

const sectionOf = (key) => SECTIONS.find(([, pattern]) => pattern.test(key.name))[0];

const rankOf = ({ name }) =>
  FIRST_KEYS.includes(name) ? FIRST_KEYS.indexOf(name) : FIRST_KEYS.length;

export const keysIn = (scene, section) =>
  keysOfScene(scene)
    .filter((key) => sectionOf(key) === section)
    .sort((a, b) => rankOf(a) - rankOf(b));

export const keyNamed = (scene, name) => keysOfScene(scene).find((key) => key.name === name);

export const stacked = (...views) =>
  group(
    h(
      "div.stack",
      {},
      views.map((view) => view.element),
    ),
    views,
  );

export const inCard = (title, ...views) =>
  group(
    card(
      title,
      views.map((view) => view.element),
    ),
    views,
  );

// Gives a list of no card if there are no keys, and else of one.
export const formCard = (title, keys, target, labelFor) =>
  keys.length > 0 ? [inCard(title, form(keys, target, labelFor))] : [];

export const sceneCards = (scene, target) =>
  formCard(labelOf(scene), keysIn(scene, "scene"), target);

export const coloursPanel = (scene, target) => inCard(null, form(keysIn(scene, "colours"), target));

function placeholderButtons(scene, textarea) {
  const own = scene === "playlist" ? Object.values(PLACEHOLDERS).flat() : PLACEHOLDERS[scene];
  const insert = (name) => {
    textarea.setRangeText(`{${name}}`, textarea.selectionStart, textarea.selectionEnd, "end");
    textarea.dispatchEvent(new Event("input", { bubbles: true }));
    textarea.focus();
  };
  return h(
    "div.row.close.placeholders",
    { role: "group", "aria-label": "Insert a live figure" },
    [...(own ?? []), "time", "date"].map((name) =>
      button(`{${name}}`, () => insert(name), { style: "small" }),
    ),
  );
}

export function captionPanel(scene, target) {
  const shortLabel = (name) => (name === "logo" ? "Image" : labelOf(name.replace(/^\w+?_/, "")));
  const [words, ...style] = keysIn(scene, "caption");
  const text = field(words, target, "Text");
  text.element.append(placeholderButtons(scene, text.element.querySelector("textarea")));
  return stacked(
    inCard("Caption", text, form(style, target, shortLabel)),
    ...formCard("Logo", keysIn(scene, "logo"), target, shortLabel),
  );
}
