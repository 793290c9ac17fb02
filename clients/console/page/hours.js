// Opening hours: what holds now, the week to come, and the rules. Only the daemon interprets them.
import { call } from "./api.js";
import { card, h, labelled, setText, viewList } from "./dom.js";
import { field } from "./field.js";
import { askForDatedRule, askForWeeklyRule, rulesOf } from "./hours_rules.js";
import { DAY_MS, clockOf, dayOf, textOf, timeOf } from "./local_time.js";
import { command, store, streamNamed } from "./store.js";
import { attempt, button, errorLine } from "./widgets.js";

const CHANGES_MAX = 60;

// Returns a function that runs `action` if its arguments or the minute have changed. The action
// gets a function that says whether its result is still wanted.
function whenChanged(action, error) {
  let newest;
  return (...inputs) => {
    const key = JSON.stringify([inputs, Math.floor(Date.now() / 60000), !store.away]);
    if (key === newest) return;
    newest = key;
    if (!store.away) attempt(() => action(() => newest === key), error);
  };
}

export function openNowCard(stream) {
  const error = errorLine();
  const [headline, detail] = [h("strong"), h("span.note")];
  const open = button("Open now", () => command("Open", { stream }), { error });
  const close = button("Close now", () => command("Close", { stream }), { error });
  const ask = whenChanged(async (isWanted) => {
    const now = await call("Hours", { stream });
    if (!isWanted()) return;
    const next = now.next_change && timeOf(now.next_change);
    const hadFocus = [open, close].includes(document.activeElement);
    setText(headline, `${now.open ? "Open" : "Closed"}${now.overridden ? " by hand" : ""}`);
    setText(
      detail,
      next
        ? `${now.open ? "Closes" : "Opens"} ${dayOf(next)} at ${clockOf(next)}`
        : "No change is planned",
    );
    open.hidden = now.open;
    close.hidden = !now.open;
    if (hadFocus) (now.open ? close : open).focus();
  }, error);
  const update = () => {
    const { values, state, overridden } = streamNamed(stream);
    ask(values.hours, state, overridden);
  };
  const summary = h("div.lines.grow", { role: "status" }, headline, detail);
  return { element: card(null, h("div.row", {}, summary, open, close), error), update };
}

// Gives the [start, end] of each open stretch in the seven days from `start`.
async function openStretches(stream, hours, start) {
  const stretches = [];
  const end = start + 7 * DAY_MS;
  for (let time = start, count = 0; time < end && count < CHANGES_MAX; count++) {
    const { open, next_change } = await call("Hours", { stream, hours, at: textOf(time) });
    const next = next_change ? timeOf(next_change) : end;
    if (open) stretches.push([time, next]);
    time = Math.max(next, time + 60000);
  }
  return stretches;
}

function dayRow(day, stretches) {
  const parts = stretches
    .map(([from, to]) => [Math.max(from, day), Math.min(to, day + DAY_MS)])
    .filter(([from, to]) => from < to);
  const bars = parts.map(([from, to]) => {
    const bar = h("i");
    bar.style.left = `${(100 * (from - day)) / DAY_MS}%`;
    bar.style.width = `${(100 * (to - from)) / DAY_MS}%`;
    return bar;
  });
  const times = parts.map(([from, to]) =>
    to - from === DAY_MS ? "All day" : `${clockOf(from)}–${clockOf(to).replace("00:00", "24:00")}`,
  );
  return h(
    "li",
    {},
    h("span", {}, dayOf(day)),
    h("span.track", {}, bars),
    h("span.note", {}, times.join(", ") || "Closed"),
  );
}

export function weekCard(stream, target) {
  const error = errorLine();
  const list = h("ul.week");
  const from = h("input", { type: "date", onchange: () => update() });
  const ask = whenChanged(async (isWanted) => {
    const first = from.value || (await call("Hours", { stream })).at.slice(0, 10);
    const start = timeOf(`${first}T00:00`);
    const stretches = await openStretches(stream, target.value("hours") ?? "24/7", start);
    if (isWanted())
      list.replaceChildren(
        ...Array.from({ length: 7 }, (_, i) => dayRow(start + i * DAY_MS, stretches)),
      );
  }, error);
  const update = () => ask(target.value("hours"), from.value);
  return {
    element: card("The week ahead", list, error, labelled("Look at another week", from)),
    update,
  };
}

export function rulesCard(key, target) {
  const error = errorLine();
  const list = h("ul.rules");
  const rules = () => rulesOf(target.value("hours"));
  const showRules = viewList(
    list,
    (rule, index) => `${index} ${rule}`,
    (rule, index) => ({
      element: h(
        "li",
        {},
        h("span.grow", {}, rule),
        button(
          `Remove ${rule}`,
          () =>
            target.set(
              "hours",
              rules()
                .filter((_, i) => i !== index)
                .join("; "),
            ),
          { iconName: "remove", iconOnly: true, style: "quiet", error },
        ),
      ),
    }),
  );
  const text = field(key, target, "As text");
  const element = card(
    "Rules",
    list,
    error,
    h(
      "div.row",
      {},
      button("Weekly hours", () => askForWeeklyRule(target), { iconName: "add" }),
      button("Holiday or special day", () => askForDatedRule(target), { iconName: "add" }),
    ),
    text.element,
  );
  const update = () => {
    showRules(rules());
    text.update();
  };
  return { element, update };
}
