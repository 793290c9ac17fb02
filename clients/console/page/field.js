// One key of Describe as a labelled control, and forms made of those.
//
// A form edits a target: { value(name), source(name), set(name, value, merge), reset(name) }. The
// last two return a promise, which is rejected with the reason if the value is refused.
//
// A control is { element, show(value), input?, isWaiting? }. It is made from the key and from
// `send(value, isContinuous)`. `input` is the element that the label names; a control with none is
// labelled as a group. `isWaiting()` says that it has typed text yet to send.
import { controlFor } from "./controls.js";
import { h, newId, setText } from "./dom.js";
import { sender } from "./sender.js";
import { attempt, button, errorLine } from "./widgets.js";
import { labelOf, sentence } from "./words.js";

const SOURCE_LABELS = { set: "not kept", kept: "kept" };

// The daemon starts its message with the key, which the label beside it already gives.
const reasonOf = ({ message }, key) =>
  sentence(message.replace(new RegExp(`^(.*?: )??${key.name}: `), ""));

export function field(key, target, label = labelOf(key.name)) {
  const error = errorLine();
  // Neither a poll nor a refusal may take away what someone is typing or dragging.
  let drag;
  let isTyped = false;
  let shown; // the value that the control was last given, as JSON

  const explain = (failure) => {
    setText(error, failure && reasonOf(failure, key));
    (control.input ?? control.element).setAttribute("aria-invalid", Boolean(failure));
  };
  const send = sender(key, target, {
    currentDrag: () => drag,
    onSettled(failure) {
      explain(failure?.name === "AbortError" ? undefined : failure);
      if (failure) shown = undefined;
      else if (!control.isWaiting?.()) isTyped = false;
      update();
    },
  });
  const control = controlFor(key, send);

  const reset = button(
    `Reset ${label}`,
    async () => {
      isTyped = false;
      shown = undefined;
      explain(undefined);
      await attempt(() => target.reset(key.name), error);
      update();
      (control.input ?? element.querySelector(".control :is(input, button)")).focus();
    },
    { iconName: "reset", iconOnly: true, style: "quiet small" },
  );

  const source = h("span.source");
  const help = h("p.help", { id: newId() }, sentence(key.help));
  const name = h("label", { id: newId() }, label);
  if (control.input) name.htmlFor = control.input.id = newId();
  else control.element.setAttribute("role", "group");
  for (const part of [control.element, ...control.element.querySelectorAll("input, select")]) {
    if (part.matches("[role=group], [type=range], [type=color]:not([aria-label])"))
      part.setAttribute("aria-labelledby", name.id);
  }
  (control.input ?? control.element).setAttribute("aria-describedby", `${help.id} ${error.id}`);
  const element = h(
    "div.field",
    { "data-key": key.name, "data-type": key.type },
    h("div.head", {}, name, source, reset),
    h("div.control", {}, control.element),
    error,
    help,
  );

  element.addEventListener(
    "input",
    ({ target: input }) => {
      isTyped = input.matches("textarea, [type=text]");
      shown = undefined;
    },
    true,
  );
  element.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    isTyped = false;
    explain(undefined);
    update();
  });
  element.addEventListener("focusout", ({ target: input }) => {
    // Text that was typed back to what it was sends no change.
    if (!send.isBusy && !error.textContent && input.matches("[type=text]")) isTyped = false;
  });
  element.addEventListener("pointerdown", ({ target: input }) => {
    if (input.type !== "range") return;
    const started = Symbol();
    drag = started;
    const released = new AbortController();
    for (const type of ["pointerup", "pointercancel"])
      addEventListener(
        type,
        () => {
          // A tap moves the slider only after its pointer has lifted.
          setTimeout(() => {
            if (drag === started) drag = undefined;
          });
          released.abort();
        },
        { signal: released.signal },
      );
  });

  function update() {
    const origin = target.source(key.name);
    source.dataset.source = origin;
    setText(source, SOURCE_LABELS[origin]);
    reset.hidden = origin === "default" || origin === "file";
    if (drag || isTyped || send.isBusy) return;
    const value = target.value(key.name) ?? null;
    if (JSON.stringify(value) === shown) return;
    shown = JSON.stringify(value);
    control.show(value);
  }
  return { element, update };
}

// Joins views into one, whose update passes its data on to each of them.
export function group(element, views) {
  const update = (data) => {
    for (const view of views) view.update?.(data);
  };
  return { element, update };
}

export function form(keys, target, labelFor = labelOf) {
  const fields = keys.map((key) => field(key, target, labelFor(key.name)));
  return group(
    h(
      "div.fields",
      {},
      fields.map(({ element }) => element),
    ),
    fields,
  );
}
