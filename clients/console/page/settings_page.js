// Export and import, facts about the kiosk, and signing out.
import { post } from "./api.js";
import { card, h, pageHeading, setText, viewList } from "./dom.js";
import { command, refresh, store } from "./store.js";
import { button, confirmThen, errorLine, fileButton, fileParameter, toast } from "./widgets.js";
import { counted } from "./words.js";

const DOWNLOAD_MS = 60000;

async function exportSettings() {
  const href = URL.createObjectURL(await (await post("call/Export")).blob());
  const date = new Date().toISOString().slice(0, 10);
  h("a", { href, download: `shimmer-${store.health.name ?? "settings"}-${date}.conf` }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}

function importSettings([file]) {
  confirmThen(
    "Replace all streams?",
    `Every stream and its settings are replaced by those in ${file.name}, and kept. ` +
      "Undo cannot take this back, so export first if you are unsure.",
    "Import",
    async () => {
      const { streams, ignored } = await command("Import", { settings: await fileParameter(file) });
      toast(
        `Imported ${counted(streams.length, "stream")}.` +
          (ignored.length > 0 ? ` Only the configuration file can set ${ignored.join(", ")}.` : ""),
      );
    },
    "danger",
  );
}

async function reload() {
  const { overridden } = await command("Reload");
  toast(
    overridden?.length > 0
      ? `Read. Kept settings still override ${overridden.join(", ")}.`
      : "The configuration file has been read again.",
  );
}

function facts() {
  const { version, instance, backend, device, fallback, can_keep } = store.status;
  return [
    ["Name", store.health.name],
    ["Drawn by", backend && `the ${backend === "cuda" ? "GPU" : "CPU"}: ${device}`],
    ["Why not the GPU", fallback],
    [
      "Keeping settings",
      can_keep === false && "impossible, because the daemon has no state folder",
    ],
    ["Instance", instance],
    ["Version", version],
  ].filter(([, value]) => value);
}

export function settingsPage() {
  const [fileError, reloadError, list] = [errorLine(), errorLine(), h("dl.facts")];
  const showFacts = viewList(
    list,
    ([name]) => name,
    ([name]) => {
      const element = h("div", {}, h("dt", {}, name), h("dd"));
      return { element, update: ([, value]) => setText(element.lastChild, value) };
    },
  );
  const signOut = button("Sign out", () => post("sign-out").then(refresh));
  const element = h(
    "div.stack.narrow",
    {},
    h("div.title", {}, pageHeading("Settings"), signOut),
    card(
      "Back up or copy",
      h(
        "p.note",
        {},
        "One file holds every stream, with its playlist, hours, captions and pictures.",
      ),
      h(
        "div.row",
        {},
        button("Export", exportSettings, { style: "primary", error: fileError }),
        fileButton("Import", importSettings),
      ),
      fileError,
    ),
    card(
      "Configuration file",
      h(
        "p.note",
        {},
        "Read it again after it has been edited. If it has a mistake, nothing changes.",
      ),
      h("div.row", {}, button("Read it again", reload, { error: reloadError })),
      reloadError,
    ),
    card("This kiosk", list),
  );
  const update = () => {
    showFacts(facts());
    signOut.hidden = !store.hasPassword;
  };
  return { element, update };
}
