// Writes rules of opening hours from forms, so that nobody needs to know their syntax.
import { h, labelled } from "./dom.js";
import { confirmThen } from "./widgets.js";

const DAYS = ["Mo", "Tu", "We", "Th", "Fr", "Sa", "Su"];
const DAY_NAMES = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");

export const rulesOf = (hours) =>
  (hours ?? "")
    .split(";")
    .map((rule) => rule.trim())
    .filter(Boolean);

const namesDates = (rule) => new RegExp(`${MONTHS.join("|")}|easter|\\d{4}`, "i").test(rule);

// A later rule overrides an earlier one, so weekly rules go before those for dates.
function withRule(hours, rule) {
  const rules = rulesOf(hours);
  const firstDated = namesDates(rule) ? -1 : rules.findIndex(namesDates);
  rules.splice(firstDated < 0 ? rules.length : firstDated, 0, rule);
  return rules.join("; ");
}

// Gives ticked days as "Mo-We,Sa".
function daysText(ticks) {
  const runs = ticks.map(Number).join("").matchAll(/1+/g);
  return [...runs]
    .map(({ index, 0: run }) =>
      run.length > 1 ? `${DAYS[index]}-${DAYS[index + run.length - 1]}` : DAYS[index],
    )
    .join();
}

function dateText(date, withYear) {
  const [year, month, day] = date.split("-");
  return `${withYear ? `${year} ` : ""}${MONTHS[month - 1]} ${day}`;
}

const tickBox = (label, input) => h("label.tick", {}, input, label);

function timesForm(isClosed) {
  const from = h("input", { type: "time", value: "10:00", required: true });
  const to = h("input", { type: "time", value: "18:00", required: true });
  const times = h(
    "div.pair",
    { hidden: isClosed },
    labelled("Opens", from),
    labelled("Closes", to),
  );
  const closed = h("input", {
    type: "checkbox",
    role: "switch",
    checked: isClosed,
    onchange: () => (times.hidden = closed.checked),
  });
  return {
    element: h("div.stack", {}, tickBox("Closed all day", closed), times),
    text: () => (closed.checked ? "off" : `${from.value}-${to.value}`),
  };
}

export function askForWeeklyRule(target) {
  const ticks = DAY_NAMES.map((name, i) =>
    h("input", { type: "checkbox", checked: i < 5, "aria-label": name }),
  );
  const times = timesForm(false);
  const days = h(
    "div.chips.days",
    { role: "group", "aria-label": "Days" },
    ticks.map((tick, i) => h("label", {}, tick, h("span", {}, DAYS[i]))),
  );
  confirmThen("Weekly hours", [days, times.element], "Add", async () => {
    const chosen = daysText(ticks.map((tick) => tick.checked));
    if (!chosen) throw new Error("choose at least one day");
    await target.set("hours", withRule(target.value("hours"), `${chosen} ${times.text()}`));
  });
}

export function askForDatedRule(target) {
  const first = h("input", { type: "date", required: true });
  const last = h("input", { type: "date" });
  first.onchange = () => (last.min = first.value);
  const yearly = h("input", { type: "checkbox", role: "switch" });
  const times = timesForm(true);
  const dates = h("div.pair", {}, labelled("From", first), labelled("Until (optional)", last));
  confirmThen(
    "A holiday or special day",
    [dates, tickBox("Every year", yearly), times.element],
    "Add",
    () => {
      const range = [...new Set([first.value, last.value || first.value])]
        .map((date) => dateText(date, !yearly.checked))
        .join("-");
      return target.set("hours", withRule(target.value("hours"), `${range} ${times.text()}`));
    },
  );
}
