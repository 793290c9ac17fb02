// Line drawings on a grid of 24 by 24. They are decoration, which a screen reader skips.
const PATHS = {
  add: "M12 5v14M5 12h14",
  back: "M15 5l-7 7 7 7",
  down: "M6 9l6 6 6-6",
  explore: "M11 4a7 7 0 1 0 0 14a7 7 0 0 0 0-14M16 16l5 5M8 11h6M11 8v6",
  jobs: "M12 3a9 9 0 1 0 0 18a9 9 0 0 0 0-18M12 7v5l3.5 2",
  keep: "M7 4h10v16l-5-4-5 4z",
  kiosks: "M4 4h6.5v6.5H4zM13.5 4H20v6.5h-6.5zM4 13.5h6.5V20H4zM13.5 13.5H20V20h-6.5z",
  less: "M5 12h14",
  next: "M6 6l9 6-9 6zM18 6v12",
  pause: "M9 6v12M15 6v12",
  play: "M8 5l11 7-11 7z",
  remove: "M6 6l12 12M18 6L6 18",
  reset: "M4.5 13a7.5 7.5 0 1 0 2-6.2L4 9.5M4 4.5v5h5",
  settings: "M4 7h9M17 7h3M4 17h3M11 17h9M15 4.5v5M9 14.5v5",
  streams: "M3 5h18v12H3zM8 20.5h8",
  undo: "M9 5L4 10l5 5M4 10h11a5 5 0 0 1 0 10h-3",
  up: "M6 15l6-6 6 6",
  upload: "M12 16V4M7 9l5-5 5 5M5 20h14",
};

const SVG = "http://www.w3.org/2000/svg";

export function icon(name) {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", PATHS[name]);
  return svg;
}
