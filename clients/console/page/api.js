// Requests to shimmer-console.
//
// A browser opens only six connections to a server, for all its tabs together. So the page polls
// with short requests rather than holding any open, and a hidden page makes none.

const GET_TIMEOUT_MS = 15000;

// `status` is 0 if the console could not be reached. `field` is the key at fault, if one is.
export class Refusal extends Error {
  constructor(status, message, field) {
    super(message);
    Object.assign(this, { status, field });
  }
}

export async function request(path, options) {
  let response;
  try {
    response = await fetch(`api/${path}`, { cache: "no-store", ...options });
  } catch (error) {
    if (error.name === "AbortError") throw error;
    throw new Refusal(0, "the console does not answer; check the network, and that it runs");
  }
  if (response.ok || response.status === 304) return response;
  const { message, field } = await response.json().catch(() => ({}));
  throw new Refusal(response.status, message ?? `the answer was ${response.status}`, field);
}

export const get = async (path) =>
  (await request(path, { signal: AbortSignal.timeout(GET_TIMEOUT_MS) })).json();

export const post = (path, fields = {}, signal = undefined) =>
  request(path, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(fields),
    signal,
  });

// Calls a method of the daemon. Aborting the signal cancels a job.
export const call = async (method, fields, signal) =>
  (await post(`call/${method}`, fields, signal)).json();
