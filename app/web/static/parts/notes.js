import { h } from "./dom.js";
import { capitalised } from "./words.js";

/** The lines beneath a solitaire's cards, with a remark added to the last. */
export function noteLines(notes, remark) {
  const lines = [...notes.slice(0, -1), `${notes.at(-1)} · ${remark}`];
  return lines.map((line) => h("p", {}, capitalised(line)));
}
