// Names, figures and health, in plain words.

const LABELS = {
  c: "Julia constant",
  center: "Centre",
  fps: "Frames a second",
  pi: "Pi",
  span: "Height of the view",
  still: "Picture",
};

const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const labelOf = (name) =>
  Object.hasOwn(LABELS, name) ? LABELS[name] : capitalised(name.replace(/[_-]/g, " "));

export const sentence = (text) => capitalised(/[.?!]$/.test(text) ? text : `${text}.`);

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

// Gives 90 as "1min30s", which the daemon reads back.
export function durationText(seconds) {
  const parts = [
    [Math.floor(seconds / 3600), "h"],
    [Math.floor((seconds % 3600) / 60), "min"],
    [Number((seconds % 60).toFixed(3)), "s"],
  ];
  return (
    parts
      .filter(([count]) => count > 0)
      .flat()
      .join("") || "0s"
  );
}

// These give { level, text }, where the level is "good", "idle", "warning" or "alarm".
const verdict = (level, text) => ({ level, text });

export function streamVerdict({ state, overridden, missedShare, playing }) {
  if (state === "stalled") return verdict("alarm", "Stalled: no new frames");
  if (state === "paused") return verdict("idle", "Paused");
  if (state === "closed")
    return verdict("idle", overridden ? "Closed by hand" : "Closed: outside its hours");
  if (state !== "running") return verdict("warning", "In an unknown state");
  if (missedShare >= 0.05)
    return verdict("warning", `Missing ${Math.round(100 * missedShare)} % of its frames`);
  return verdict("good", playing ? "A visitor is playing" : "Running smoothly");
}

export function screenVerdict({ state, trouble }) {
  const texts = {
    on: "On",
    asleep: "Asleep",
    waiting: "Waiting for a picture",
    missing: "Unplugged or switched off",
    failed: "Failed",
  };
  const text = Object.hasOwn(texts, state) ? texts[state] : "Not known";
  return verdict(trouble ? "alarm" : state === "on" ? "good" : "idle", text);
}
