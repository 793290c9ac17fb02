// Small parts that many views share: buttons, badges, messages and dialogs.
import { h, newId, setText } from "./dom.js";
import { icon } from "./icons.js";
import { sentence } from "./words.js";

const TOAST_MS = 4000;
const FAILURE_TOAST_MS = 10000;
const FILE_MAX_MIB = 16;

export const toastElement = h("div.toast", { role: "status" });
let toastTimer;

export function toast(text, isFailure = false) {
  toastElement.replaceChildren(h(isFailure ? "p.failure" : "p", {}, text));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(
    () => toastElement.replaceChildren(),
    isFailure ? FAILURE_TOAST_MS : TOAST_MS,
  );
}

export const errorLine = () => h("p.error", { role: "alert", id: newId() });

// Runs `action`, and explains a failure in the element `error`, or else in a toast.
export async function attempt(action, error) {
  try {
    if (error) setText(error, "");
    await action();
  } catch (failure) {
    if (failure.name === "AbortError") return;
    if (error) setText(error, sentence(failure.message));
    else toast(sentence(failure.message), true);
  }
}

// A button that is busy until its action has ended. With `iconOnly`, the label is not drawn.
export function button(label, action, { style, iconName, iconOnly, error } = {}) {
  const element = h("button", { type: "button" }, iconName && icon(iconName));
  if (iconOnly) {
    element.title = label;
    element.setAttribute("aria-label", label);
  } else {
    element.append(h("span", {}, label));
  }
  element.className = [style, iconOnly && "icon"].filter(Boolean).join(" ");
  element.onclick = async () => {
    if (element.matches("[aria-disabled=true], [aria-busy]")) return;
    element.setAttribute("aria-busy", true);
    await attempt(action, error);
    element.removeAttribute("aria-busy");
  };
  return element;
}

// Gives a file as the daemon takes it.
export async function fileParameter(file) {
  if (file.size > FILE_MAX_MIB * 2 ** 20)
    throw new Error(
      `the file ${file.name} is over the limit of ${FILE_MAX_MIB} MiB; choose a smaller one`,
    );
  const reader = new FileReader();
  await new Promise((resolve, reject) => {
    reader.onload = resolve;
    reader.onerror = () => reject(new Error(`the file ${file.name} cannot be read`));
    reader.readAsDataURL(file);
  });
  return `base64:${reader.result.split(";base64,")[1] ?? ""}`;
}

// A button that asks for files, and passes the array of them to `action`.
export function fileButton(label, action, { accept, multiple, error } = {}) {
  const input = h("input", { type: "file", hidden: true, accept, multiple });
  const opener = h(
    "button",
    { type: "button", onclick: () => input.click() },
    icon("upload"),
    h("span", {}, label),
  );
  input.onchange = async () => {
    const files = [...input.files];
    input.value = "";
    opener.setAttribute("aria-busy", true);
    if (files.length > 0) await attempt(() => action(files), error);
    opener.removeAttribute("aria-busy");
  };
  return h("span.file-button", {}, opener, input);
}

// A coloured dot with words. Its update takes { level, text }.
export function badge() {
  const element = h("span.badge");
  const update = ({ level, text }) => {
    element.dataset.level = level;
    setText(element, text);
  };
  return { element, update };
}

// A select whose update takes pairs of a value and its label, and keeps the choice if it can.
export function selectOf(options = []) {
  const element = h("select");
  let shown;
  const update = (pairs) => {
    if (JSON.stringify(pairs) === shown) return;
    shown = JSON.stringify(pairs);
    const chosen = element.value;
    element.replaceChildren(
      ...pairs.map(([value, label]) => h("option", { value, selected: value === chosen }, label)),
    );
  };
  update(options);
  return { element, update };
}

// Asks in a dialog whether to run `action`. If that fails, the dialog stays and says why.
export function confirmThen(title, content, label, action, style = "primary") {
  const error = errorLine();
  const titleId = newId();
  const onsubmit = (event) => {
    event.preventDefault();
    attempt(() => action().then(() => dialog.close()), error);
  };
  const dialog = h(
    "dialog",
    { "aria-labelledby": titleId, onclose: () => dialog.remove() },
    h(
      "form.stack",
      { onsubmit },
      h("h2", { id: titleId }, title),
      typeof content === "string" ? h("p", {}, content) : content,
      error,
      h(
        "div.row.end",
        {},
        button("Cancel", () => dialog.close()),
        h(`button.${style}`, {}, label),
      ),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
}
