// The kiosk's local times, such as "2027-03-28T02:30". The browser may be in another time zone, so
// they are handled as if they were UTC, in which nothing is converted.

export const DAY_MS = 24 * 3600 * 1000;

export const timeOf = (text) => Date.parse(`${text}Z`);
export const textOf = (time) => new Date(time).toISOString().slice(0, 16);
export const clockOf = (time) => textOf(time).slice(11);

export const dayOf = (time) =>
  new Date(time).toLocaleDateString("en-GB", {
    timeZone: "UTC",
    weekday: "short",
    day: "numeric",
    month: "short",
  });
