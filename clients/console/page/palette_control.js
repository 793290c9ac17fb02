// A palette: one of the built-in swatches, a row of one's own colours, or a file.
import { h, newId } from "./dom.js";
import { store } from "./store.js";
import { button, fileButton, fileParameter } from "./widgets.js";
import { labelOf } from "./words.js";

const OWN_COLOURS_MAX = 8;

const coloursOf = (name) => store.palettes.find((palette) => palette.name === name)?.colours;

export const gradientOf = (name) =>
  coloursOf(name) ? `linear-gradient(90deg, ${coloursOf(name).join()})` : "";

// A colour input takes only six digits.
export const longColour = (colour) => colour.replace(/^#(\w)(\w)(\w)$/, "#$1$1$2$2$3$3");

function swatch(radio) {
  const strip = h("i");
  strip.style.backgroundImage = gradientOf(radio.value);
  return h("label", {}, radio, strip, h("span", {}, labelOf(radio.value)));
}

// Gives the colours of a plain list. One with positions, or a file, has no pickers.
function listedColours(value) {
  const colours = [value ?? ""]
    .flat()
    .join()
    .split(",")
    .map((colour) => colour.trim());
  const isPlain = colours.every((colour) => /^#(\w{3}){1,2}$/.test(colour));
  return isPlain && colours.length <= OWN_COLOURS_MAX ? colours.map(longColour) : [];
}

export function paletteControl(key, send) {
  const name = newId();
  const radios = key.choices.map((value) =>
    h("input", { type: "radio", name, value, onchange: () => send(value) }),
  );
  const pickers = h("div.row.close");
  const note = h("span.note");
  const own = () => [...pickers.children].map((picker) => picker.value);
  let current;

  const startOwn = button("Own colours", () =>
    send((coloursOf(current) ?? coloursOf("ocean")).filter((_, i) => i % 2 === 0).join()),
  );
  const more = button("Add a colour", () => send([...own(), "#ffffff"].join()), {
    iconName: "add",
    iconOnly: true,
  });
  const fewer = button("Remove the last colour", () => send(own().slice(0, -1).join()), {
    iconName: "less",
    iconOnly: true,
  });
  const upload = fileButton("From a file", ([file]) => send(fileParameter(file)));

  const show = (value) => {
    current = value;
    for (const radio of radios) radio.checked = radio.value === value;
    const colours = listedColours(value);
    while (pickers.children.length > colours.length) pickers.lastChild.remove();
    colours.forEach((colour, i) => {
      const picker =
        pickers.children[i] ??
        pickers.appendChild(
          h("input", {
            type: "color",
            "aria-label": `Colour ${i + 1}`,
            oninput: () => send(own().join(), true),
          }),
        );
      picker.value = colour;
    });
    pickers.hidden = colours.length === 0;
    startOwn.hidden = colours.length > 0;
    more.hidden = colours.length === 0 || colours.length === OWN_COLOURS_MAX;
    fewer.hidden = colours.length <= 2;
    note.textContent = value && !coloursOf(value) && pickers.hidden ? "Your own is in use" : "";
  };
  const element = h(
    "div.stack.close",
    {},
    h("div.swatches", {}, radios.map(swatch)),
    h("div.row", {}, pickers, more, fewer, startOwn, upload, note),
  );
  return { element, show };
}
