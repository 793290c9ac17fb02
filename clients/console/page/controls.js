// The control for each type of key. field.js says what a control is. A type that has none of its
// own gets a line of text, which the daemon checks.
import { h, newId } from "./dom.js";
import { longColour, paletteControl } from "./palette_control.js";
import { sliderScale } from "./slider_scale.js";
import { button, fileButton, fileParameter } from "./widgets.js";
import { counted, durationText, labelOf } from "./words.js";

const TYPING_PAUSE_MS = 600;
const EXAMPLES = { size: "WIDTHxHEIGHT", position: "X,Y", region: "X,Y,WIDTHxHEIGHT" };
const USES_DECIMAL_COMMA = (0.5).toLocaleString().includes(",");

const isFile = (value) => typeof value === "string" && /^(<file|base64:)/.test(value);

function textControl(key, send, toText = String, fromText = (text) => text) {
  const input = h("input", {
    type: "text",
    placeholder: key.default_help ?? EXAMPLES[key.type],
    autocapitalize: "off",
    spellcheck: false,
    onchange: () => send(input.value.trim() === "" ? null : fromText(input.value.trim())),
  });
  const show = (value) => (input.value = value === null || isFile(value) ? "" : toText(value));
  return { element: input, input, show };
}

function numberControl(key, send) {
  const text = textControl(
    key,
    send,
    (value) =>
      String(Number.isInteger(Number(value)) ? value : Number(Number(value).toPrecision(6))),
    (typed) => (USES_DECIMAL_COMMA ? typed.replace(",", ".") : typed),
  );
  // A phone's number pad may have no minus sign.
  if (key.range?.min >= 0) text.input.inputMode = key.type === "number" ? "decimal" : "numeric";
  const scale = key.type === "number" && key.name !== "fps" && sliderScale(key);
  if (!scale) return text;

  text.input.placeholder = "auto";
  const slider = h("input", { type: "range", min: 0, max: scale.steps });
  const reflect = (value) => {
    slider.style.setProperty("--filled", `${(100 * slider.value) / scale.steps}%`);
    slider.setAttribute("aria-valuetext", value ?? "automatic");
    slider.classList.toggle("unset", value === null);
    text.show(value);
  };
  slider.oninput = () => {
    reflect(scale.valueAt(slider.value));
    send(scale.valueAt(slider.value), true);
  };
  const show = (value) => {
    // Neighbouring steps can round to one value, and the arrow keys must still get past them.
    if (scale.valueAt(slider.value) !== Number(value ?? NaN))
      slider.value = scale.stepOf(Number(value ?? key.default ?? key.range.min));
    reflect(value);
  };
  return { element: h("div.slider", {}, slider, text.input), input: text.input, show };
}

function switchControl(_key, send) {
  const input = h("input", {
    type: "checkbox",
    role: "switch",
    onchange: () => send(input.checked),
  });
  return { element: input, input, show: (value) => (input.checked = String(value) === "true") };
}

function radioControl(key, send, style) {
  const name = newId();
  const radios = key.choices.map((value) =>
    h("input", { type: "radio", name, value, onchange: () => send(value) }),
  );
  const element = h(
    `div.${style}`,
    {},
    radios.map((radio) =>
      h("label", { title: labelOf(radio.value) }, radio, h("span", {}, labelOf(radio.value))),
    ),
  );
  return {
    element,
    show: (value) => {
      for (const radio of radios) radio.checked = radio.value === value;
    },
  };
}

function selectControl(key, send) {
  const none =
    key.default === null && h("option", { value: "" }, labelOf(key.default_help ?? "none"));
  const other = h("option", { disabled: true, hidden: true }, "Your own");
  const input = h(
    "select",
    { onchange: () => send(input.value || null) },
    none,
    key.choices.map((value) => h("option", { value }, labelOf(value))),
    other,
  );
  const show = (value) => {
    if (value === null || key.choices.includes(value)) input.value = value ?? "";
    else other.selected = true;
  };
  return { element: input, input, show };
}

function choiceControl(key, send) {
  if (key.name.endsWith("_place") && key.choices.length === 9)
    return radioControl(key, send, "places");
  if (key.name === "scene") return radioControl(key, send, "chips.even");
  return key.choices.length <= 4 ? radioControl(key, send, "chips") : selectControl(key, send);
}

function colourControl(key, send) {
  const text = textControl(key, send);
  const picker = h("input", {
    type: "color",
    oninput: () => {
      text.input.value = picker.value;
      send(picker.value, true);
    },
  });
  const show = (value) => {
    text.show(value);
    picker.value = longColour(value ?? "#000");
    picker.classList.toggle("unset", value === null);
  };
  return { element: h("div.joined", {}, picker, text.input), input: text.input, show };
}

// Several lines of text, which are sent whenever the typing pauses.
function paragraphControl(key, send) {
  let timer;
  const flush = () => {
    clearTimeout(timer);
    if (timer) send(input.value, true);
    timer = undefined;
  };
  const input = h("textarea", {
    rows: 3,
    dir: "auto",
    placeholder: key.default_help,
    onblur: flush,
  });
  input.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(flush, TYPING_PAUSE_MS);
  };
  const show = (value) => {
    if (input.value !== (value ?? "")) input.value = value ?? "";
  };
  return { element: input, input, show, isWaiting: () => timer !== undefined };
}

function pointsControl(key, send) {
  const control = textControl(
    key,
    send,
    (points) =>
      Array.isArray(points) ? points.map((point) => point.join(", ")).join("; ") : points,
    (text) =>
      text
        .split(";")
        .filter((part) => part.trim())
        .map((point) => point.split(",").map((number) => number.trim())),
  );
  control.input.placeholder = "x, y; x, y";
  return control;
}

function describeFiles(value) {
  const files = [value].flat().filter(isFile);
  const bytes = files.reduce((sum, file) => sum + Number(/^<file: (\d+)/.exec(file)?.[1] ?? 0), 0);
  const size = bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
  return files.length > 0 ? `${counted(files.length, "file")}${bytes ? `, ${size}` : ""}` : "";
}

// A file, beside the control for whatever else the key takes.
function fileControl(key, send) {
  const multiple = key.type === "files";
  const other = key.choices
    ? selectControl(key, send)
    : key.file !== "always" && textControl(key, send);
  const upload = fileButton(
    multiple ? "Choose files" : "Choose a file",
    (files) => send(multiple ? Promise.all(files.map(fileParameter)) : fileParameter(files[0])),
    { multiple, accept: key.type === "image" ? "image/png,image/jpeg" : undefined },
  );
  const summary = h("span.note");
  const remove = button("Remove", () => send(null), { style: "quiet" });
  const show = (value) => {
    if (other) other.show(value);
    summary.textContent =
      describeFiles(value) || (other ? "" : labelOf(key.default_help ?? "none"));
    remove.hidden = !describeFiles(value);
  };
  const element = h(
    "div.stack.close",
    {},
    other.element,
    h("div.row", {}, upload, summary, remove),
  );
  return { element, input: other.input, show };
}

const CONTROLS = {
  boolean: switchControl,
  choice: choiceControl,
  colour: colourControl,
  duration: (key, send) =>
    textControl(key, send, (value) => (typeof value === "number" ? durationText(value) : value)),
  integer: numberControl,
  list: pointsControl,
  number: numberControl,
  palette: paletteControl,
  rule: fileControl,
};

export function controlFor(key, send) {
  if (key.name === "caption") return paragraphControl(key, send);
  return (CONTROLS[key.type] ?? (key.file ? fileControl : textControl))(key, send);
}
