// What a form can edit: a stream, or one item of its playlist. field.js says what a target is.
import { command, keysOfScene, streamNamed } from "./store.js";

export function streamTarget(stream) {
  return {
    value: (key) => streamNamed(stream)?.values[key],
    source: (key) => streamNamed(stream)?.sources[key] ?? "default",
    set: (key, value, merge) => command("Set", { stream, values: { [key]: value }, merge }),
    reset: (key) => command("Reset", { stream, keys: [key] }),
  };
}

// `item` counts from 1. An item holds only the keys that it was given. It takes its caption and
// its logo from the stream, and the rest from the defaults.
export function itemTarget(stream, item) {
  const streamValues = () => streamNamed(stream)?.values ?? {};
  const own = () => streamValues().items?.[item - 1] ?? {};
  const inherited = (key) =>
    /^(caption|logo|duration)/.test(key)
      ? streamValues()[key]
      : keysOfScene(own().scene).find(({ name }) => name === key)?.default;
  const set = (key, value, merge) => {
    if (key !== "caption" || value !== "" || !inherited(key))
      return command("Set", { stream, item, values: { [key]: value }, merge });
    // An empty caption hides the stream's, but setting one key to "" would remove that key.
    const items = streamValues().items.with(item - 1, { ...own(), caption: "" });
    return command("Set", { stream, values: { items }, merge });
  };
  return {
    value: (key) => own()[key] ?? inherited(key),
    source: (key) => (key in own() && key !== "scene" ? "own" : "default"),
    set,
    reset: (key) => set(key, null),
  };
}
