// Making and updating elements. Strings always become text, never markup.

// h("button.primary", { onclick }, "Keep") makes an element with classes, properties and children.
export function h(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(properties)) {
    if (value === undefined) continue;
    if (name === "role" || name.includes("-")) element.setAttribute(name, value);
    else element[name] = value;
  }
  element.append(...children.flat().filter(Boolean));
  return element;
}

let idCount = 0;
export const newId = () => `id${++idCount}`;

// Leaves equal text alone, so that a selection survives and a screen reader does not repeat it.
export function setText(element, text) {
  if (element.textContent !== (text ?? "")) element.textContent = text;
}

// Unlike `disabled`, this leaves the keyboard's focus where it is.
export const setEnabled = (button, enabled) => button.setAttribute("aria-disabled", !enabled);

// A view is { element, update(data) }. This returns a function that keeps one view in `parent` for
// each item of a list, in order. A view lasts for as long as its key does, and so does its focus.
export function viewList(parent, keyOf, makeView) {
  let views = new Map();
  return (items) => {
    const before = views;
    views = new Map();
    items.forEach((item, index) => {
      const key = keyOf(item, index);
      views.set(key, before.get(key) ?? makeView(item, index));
      views.get(key).update?.(item, index);
    });
    for (const [key, view] of before) if (!views.has(key)) view.element.remove();
    [...views.values()].forEach(({ element }, index) => {
      if (parent.children[index] !== element)
        parent.insertBefore(element, parent.children[index] ?? null);
    });
  };
}

// Returns show(key, makeView, data), which keeps one view in `parent` until the key changes.
export function viewSlot(parent) {
  let shownKey, view;
  return (key, makeView, data) => {
    const isNew = key !== shownKey;
    if (isNew) {
      view = makeView();
      parent.replaceChildren(view.element);
    }
    shownKey = key;
    view.update?.(data);
    return isNew;
  };
}

export const card = (title, ...children) =>
  h("section.card", {}, title && h("h2", {}, title), ...children);

export const labelled = (text, control) => h("label.labelled", {}, h("span", {}, text), control);

export const pageHeading = (text) => h("h1", { tabIndex: -1 }, text);

export const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));

// Waits for at least `ms`, and then until the page is visible.
export async function sleepWhileHidden(ms) {
  await sleep(ms);
  while (document.hidden)
    await new Promise((wake) =>
      document.addEventListener("visibilitychange", wake, { once: true }),
    );
}
