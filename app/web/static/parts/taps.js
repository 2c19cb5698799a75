// A tap does what was meant, once.

import { h } from "./dom.js";

export const READING_MS = 500; // nobody answers a question sooner than this
const DOUBLE_TAP_MS = 450;
const FINGER_WIDTH = 24;

/** A button that is meant to be tapped quickly again and again has the class "repeats". */
export function ignoreDoubleTaps() {
  let last = { timeStamp: -Infinity };
  const onClick = (event) => {
    const isByKeyboard = event.detail === 0;
    if (isByKeyboard || !event.target.closest("button:not(.repeats)")) return;
    const distance = Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY);
    if (event.timeStamp - last.timeStamp < DOUBLE_TAP_MS && distance < FINGER_WIDTH) {
      event.preventDefault();
      event.stopPropagation();
    } else {
      last = event;
    }
  };
  addEventListener("click", onClick, { capture: true });
}

/** The controls of a new question, which must not take a tap that was aimed at the last one. */
export function newQuestion(...content) {
  const controls = h("fieldset.question", { disabled: true }, content);
  setTimeout(() => {
    controls.disabled = false;
  }, READING_MS);
  return controls;
}

/** Calls the handler for a key, unless it is meant for a field, a dialog or the browser. */
export function onKeys(handlerOf, signal) {
  const onKey = (event) => {
    const isTaken = event.target.closest("select, textarea, input:not([type=checkbox]), dialog");
    const handler = handlerOf(event.key.length === 1 ? event.key.toUpperCase() : event.key);
    if (!handler || isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (!event.repeat || event.key.startsWith("Arrow")) handler();
  };
  addEventListener("keydown", onKey, { signal });
}
