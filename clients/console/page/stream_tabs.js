// The tabs of a stream's page, and of the page of a playlist's item. Each tab is a function that
// makes a view, for the scene that is set at the time.
import { card, h } from "./dom.js";
import { field } from "./field.js";
import { openNowCard, rulesCard, weekCard } from "./hours.js";
import {
  captionPanel,
  coloursPanel,
  formCard,
  inCard,
  keyNamed,
  keysIn,
  sceneCards,
  stacked,
} from "./panels.js";
import { itemScenes, playlistCard } from "./playlist.js";
import { command } from "./store.js";
import { button, confirmThen, toast } from "./widgets.js";

// Describe lists a scene's keys, but not those that it gains as an item.
const ITEM_KEYS = [
  { name: "duration", type: "duration", help: "how long this item stays" },
  {
    name: "exclusive",
    type: "boolean",
    help: "while this item is due, only exclusive items show, as for an evening's own programme",
  },
];
const ITEM_HOURS = {
  name: "hours",
  type: "hours",
  default_help: "always",
  help: "when this item takes its turns, in local time",
};

function removalCard(stream) {
  const remove = async () => {
    await command("RemoveStream", { stream });
    location.hash = "#/";
    toast(`Removed “${stream}”.`);
  };
  const ask = () =>
    confirmThen(
      `Remove “${stream}”?`,
      "It stops now, also on any screen that shows it, and does not start again.",
      "Remove",
      remove,
      "danger",
    );
  return {
    element: card(null, h("div.row", {}, button("Remove this stream", ask, { style: "danger" }))),
  };
}

// It is apart from the tab's other cards, which are replaced when it is used.
export function scenePicker(scene, target, isItem) {
  const key = keyNamed(scene, "scene");
  return inCard(
    null,
    field(isItem ? { ...key, choices: itemScenes(), help: "what this item shows" } : key, target),
  );
}

export const STREAM_TABS = {
  scene: (scene, target, stream) =>
    stacked(...(scene === "playlist" ? [playlistCard(stream)] : []), ...sceneCards(scene, target)),
  colours: coloursPanel,
  caption: captionPanel,
  hours: (scene, target, stream) =>
    stacked(
      openNowCard(stream),
      rulesCard(keyNamed(scene, "hours"), target),
      weekCard(stream, target),
    ),
  setup: (scene, target, stream) =>
    stacked(
      ...formCard("Frame", keysIn(scene, "frame"), target),
      ...formCard("Touch", keysIn(scene, "touch"), target),
      removalCard(stream),
    ),
};

export const ITEM_TABS = {
  scene: (scene, target) => stacked(...sceneCards(scene, target)),
  colours: coloursPanel,
  caption: captionPanel,
  timing: (_scene, target, stream) =>
    stacked(
      ...formCard("Turn", ITEM_KEYS, target),
      rulesCard(ITEM_HOURS, target),
      weekCard(stream, target),
    ),
};
