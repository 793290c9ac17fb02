// Sends a control's values as fast as the daemon takes them, and no faster.
import { store } from "./store.js";

// Changes that follow each other this closely are one step for Undo, as are those of one drag.
const MERGE_MS = 1000;

// Returns send(value, isContinuous), which keeps one request under way and then sends only the
// newest value. `onSettled` hears when all is sent, with the last failure if there was one.
// `currentDrag()` identifies the drag that is under way, if one is. A value may be a promise.
export function sender(key, target, { onSettled, currentDrag }) {
  let waiting, last;
  const send = async (value, isContinuous = false) => {
    // A promise may be rejected before its turn comes, when the failure is reported.
    if (value instanceof Promise) value.catch(() => {});
    waiting = { value, isContinuous, drag: currentDrag() };
    if (send.isBusy) return;
    send.isBusy = true;
    let failure;
    while (waiting) {
      const { value, isContinuous, drag } = waiting;
      const merge =
        isContinuous &&
        last?.commandCount === store.commandCount &&
        drag === last.drag &&
        (drag !== undefined || performance.now() - last.time < MERGE_MS);
      waiting = last = failure = undefined;
      try {
        await target.set(key.name, await value, merge);
        if (isContinuous)
          last = { drag, time: performance.now(), commandCount: store.commandCount };
      } catch (error) {
        failure = error;
      }
    }
    send.isBusy = false;
    onSettled(failure);
  };
  return send;
}
