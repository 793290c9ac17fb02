// A playlist's items: their order, adding and removing them, and jumping to one.
import { card, h, setEnabled, setText, viewList } from "./dom.js";
import { gradientOf } from "./palette_control.js";
import { keyNamed } from "./panels.js";
import { command, store, streamNamed } from "./store.js";
import { button, errorLine, fileButton, fileParameter, selectOf } from "./widgets.js";
import { durationText, labelOf } from "./words.js";

export const itemScenes = () =>
  store.scenes.map(({ name }) => name).filter((name) => name !== "playlist");

function summaryOf(item, values) {
  const duration = item.duration ?? values.duration;
  return [
    typeof duration === "number" ? durationText(duration) : duration,
    item.hours,
    item.caption?.split("\n")[0],
  ]
    .filter(Boolean)
    .join(" · ");
}

export function playlistCard(stream) {
  const error = errorLine();
  const list = h("ol.items");
  const items = () => streamNamed(stream).values.items;
  const append = (values) => command("Set", { stream, item: items().length + 1, values });

  // The daemon takes each file's description in place of the file, so none is sent again.
  const rearrange = (change) => {
    const changed = [...items()];
    change(changed);
    return command("Set", { stream, values: { items: changed } });
  };

  function row(_, index) {
    const number = index + 1;
    const tool = (label, iconName, action) =>
      button(label, action, { iconName, iconOnly: true, style: "quiet", error });
    const mover = (label, iconName, by) =>
      tool(label, iconName, async () => {
        await rearrange((all) => all.splice(index + by, 0, ...all.splice(index, 1)));
        list.children[index + by].querySelector(`[aria-label$=" ${iconName}"]`).focus();
      });
    const up = mover(`Move item ${number} up`, "up", -1);
    const down = mover(`Move item ${number} down`, "down", 1);
    const remove = tool(`Remove item ${number}`, "remove", () =>
      rearrange((all) => all.splice(index, 1)),
    );
    const jump = tool(`Show item ${number} now`, "play", () =>
      command("Jump", { stream, item: number }),
    );
    const [title, summary] = [h("strong"), h("span.note", { dir: "auto" })];
    const element = h(
      "li",
      {},
      jump,
      h("a", { href: `#/stream/${stream}/scene/${number}` }, title, summary),
      up,
      down,
      remove,
    );
    const update = (item) => {
      const { values, item: showing } = streamNamed(stream);
      setText(title, labelOf(item.scene));
      setText(summary, summaryOf(item, values));
      jump.style.backgroundImage = gradientOf(
        item.palette ?? keyNamed(item.scene, "palette")?.default,
      );
      element.setAttribute("aria-current", showing === number);
      setEnabled(up, index > 0);
      setEnabled(down, number < values.items.length);
      setEnabled(remove, values.items.length > 1);
    };
    return { element, update };
  }

  const scene = selectOf(itemScenes().map((name) => [name, labelOf(name)])).element;
  scene.setAttribute("aria-label", "The scene to add");
  const add = button("Add", () => append({ scene: scene.value }), { iconName: "add", error });
  const addPictures = fileButton(
    "Add pictures",
    async (files) => {
      for (const file of files)
        await append({ scene: "still", picture: await fileParameter(file) });
    },
    { multiple: true, accept: "image/png,image/jpeg", error },
  );

  const showRows = viewList(list, (_, index) => index, row);
  return {
    element: card(
      "Items",
      list,
      error,
      h("div.row", {}, h("div.joined", {}, scene, add), addPictures),
    ),
    update: () => showRows(items()),
  };
}
