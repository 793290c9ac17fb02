// The health of a kiosk's screens, as its shimmer-kms reports it.
import { h, viewList } from "./dom.js";
import { badge } from "./widgets.js";
import { screenVerdict } from "./words.js";

// A list of badges. Its update takes an array, and `verdictFor` gives the words for each member.
export function badgeList(label, verdictFor) {
  const element = h("ul.badges", { "aria-label": label });
  const update = viewList(
    element,
    (_, index) => index,
    () => {
      const each = badge();
      return {
        element: h("li", {}, each.element),
        update: (item) => each.update(verdictFor(item)),
      };
    },
  );
  return { element, update };
}

export const screenList = () =>
  badgeList("Screens", (screen) => {
    const { level, text } = screenVerdict(screen);
    return { level, text: `Screen ${screen.name}: ${text.toLowerCase()}` };
  });
