// The frame around every page: navigation, the kiosk's health, and choosing the page for the URL.
import { h, pageHeading, setText, viewSlot } from "./dom.js";
import { explorePage } from "./explore_page.js";
import { icon } from "./icons.js";
import { jobsPage } from "./jobs_page.js";
import { kiosksPage } from "./kiosks_page.js";
import { settingsPage } from "./settings_page.js";
import { signInPage } from "./sign_in_page.js";
import { follow, store, streamNamed } from "./store.js";
import { streamPage } from "./stream_page.js";
import { streamsPage } from "./streams_page.js";
import { toastElement } from "./widgets.js";
import { labelOf, sentence } from "./words.js";

const PAGES = {
  streams: streamsPage,
  explore: explorePage,
  jobs: jobsPage,
  kiosks: kiosksPage,
  settings: settingsPage,
};

const links = Object.fromEntries(
  Object.keys(PAGES).map((name) => [
    name,
    h("a", { href: `#/${name}` }, icon(name), h("span", {}, labelOf(name))),
  ]),
);
const kioskName = h("span.note", { dir: "auto" });
const header = h(
  "header",
  {},
  h(
    "div.brand",
    {},
    h("img", { src: "icon.svg", alt: "" }),
    h("div.lines", {}, "Shimmer", kioskName),
  ),
  h("nav", { "aria-label": "Pages" }, Object.values(links)),
);
const [alarmTitle, alarmCause] = [h("strong"), h("span")];
const alarm = h("div.alarm-bar", { role: "alert" }, alarmTitle, alarmCause);
const content = h("div");
const showPage = viewSlot(content);

const notice = (title, text) => () => ({
  element: h("div.stack.narrow", {}, h("div.title", {}, pageHeading(title)), h("p.note", {}, text)),
});

// Gives the page's key, its title, and the function that makes it.
function choosePage([section, name]) {
  if (store.phase === "signed-out") return ["sign-in", "Sign in", signInPage];
  if (section === "kiosks") return [section, "Kiosks", kiosksPage];
  if (store.scenes.length === 0)
    return [
      "waiting",
      "Waiting",
      notice("Waiting", "The streams appear here as soon as the daemon answers."),
    ];
  if (section === "stream" && streamNamed(name))
    return [`stream ${name}`, name, () => streamPage(name)];
  if (section === "stream")
    return [
      "absent",
      "No such stream",
      notice("No such stream", "It may have been removed or renamed."),
    ];
  const page = Object.hasOwn(PAGES, section) ? section : "streams";
  return [page, labelOf(page), PAGES[page]];
}

function showAlarm() {
  const { away, health, status, phase } = store;
  const cause = phase === "ready" && (away?.cause ?? health.trouble ?? status.problem);
  setText(alarmTitle, cause ? (away?.title ?? "This kiosk needs attention") : "");
  setText(alarmCause, cause ? sentence(cause) + (away ? " This page keeps trying." : "") : "");
}

function render() {
  if (store.phase === "starting") return;
  const route = location.hash.split("/").slice(1);
  const [key, title, makePage] = choosePage(route);
  const isFirst = !content.hasChildNodes();
  header.hidden = store.phase === "signed-out";
  links.kiosks.hidden = store.peerCount === 0;
  links.jobs.lastChild.dataset.count = (!store.away && store.jobs.length) || "";
  for (const [name, link] of Object.entries(links))
    link.setAttribute("aria-current", name === key.replace(/^stream .*/, "streams") && "page");
  setText(kioskName, store.health.name);
  document.title = [title, store.health.name, "Shimmer"].filter(Boolean).join(" · ");
  showAlarm();
  if (!showPage(key, makePage, route)) return;
  document.querySelector("dialog")?.close();
  scrollTo(0, 0);
  // A screen reader announces the new page when its heading gets the focus.
  const heading = isFirst ? null : content.querySelector("h1");
  (content.querySelector("[data-autofocus]") ?? heading)?.focus({ preventScroll: true });
}

header.hidden = true;
document.body.append(header, h("main", {}, alarm, content), toastElement);
addEventListener("hashchange", render);
follow(render);
