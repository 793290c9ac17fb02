// What the page knows of the daemon. It is polled, so it follows changes made anywhere.
import { call, get } from "./api.js";
import { sleepWhileHidden } from "./dom.js";

const POLL_MS = 700;
const MISSED_WINDOW_MS = 10000;

export const store = {
  phase: "starting", // then "signed-out" or "ready"
  away: null, // { title, cause } while the daemon or the console does not answer
  // These keep their last values meanwhile. Each stream has what Status and Subscribe say of it.
  status: {},
  streams: [],
  jobs: [],
  health: {},
  peerCount: 0,
  hasPassword: false,
  scenes: [],
  methods: [],
  palettes: [],
  commandCount: 0,
};

export const streamNamed = (name) => store.streams.find((stream) => stream.name === name);
export const keysOfScene = (name) => store.scenes.find((scene) => scene.name === name)?.keys ?? [];
export const fieldsOfMethod = (name) =>
  store.methods.find((method) => method.name === name)?.fields ?? [];

let onChange = () => {};
let startedPolls = 0;
let newestPoll = 0;

// Gives the share of frames that a stream has lately missed, and the samples that show it.
function countMissed({ name, frames, missed }) {
  const now = performance.now();
  const samples = (streamNamed(name)?.samples ?? [])
    .filter((sample) => now - sample.time < MISSED_WINDOW_MS && sample.frames <= frames)
    .concat({ time: now, frames, missed });
  const lost = missed - samples[0].missed;
  return { samples, missedShare: lost > 0 ? lost / (lost + frames - samples[0].frames) : 0 };
}

async function fetchChanges() {
  const { away, status, streams, jobs, health, peers, has_password } = await get("state");
  const common = { phase: "ready", health, peerCount: peers, hasPassword: has_password };
  if (away) return { ...common, away: { title: "The daemon is away", cause: away } };
  // The daemon that has come back may be another version, with other keys.
  if (store.away || store.scenes.length === 0)
    Object.assign(store, ...(await Promise.all([call("Describe"), get("palettes")])));
  const merged = streams.map((stream) => {
    const counters = status.streams.find(({ name }) => name === stream.name);
    return { ...counters, ...(counters && countMissed(counters)), ...stream };
  });
  return { ...common, away: null, status, streams: merged, jobs: jobs.jobs };
}

export async function refresh() {
  const poll = ++startedPolls;
  const changes = await fetchChanges().catch((error) =>
    error.status === 401
      ? { phase: "signed-out", away: null }
      : { phase: "ready", away: { title: "The connection is lost", cause: error.message } },
  );
  if (poll < newestPoll) return;
  newestPoll = poll;
  Object.assign(store, changes);
  onChange();
}

// Calls a method that changes something, and returns when the store shows the change.
export async function command(method, fields) {
  store.commandCount++;
  const reply = await call(method, fields);
  await refresh();
  return reply;
}

export async function follow(listener) {
  onChange = listener;
  for (; ; await sleepWhileHidden(POLL_MS)) if (store.phase !== "signed-out") await refresh();
}
