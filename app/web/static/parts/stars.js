import { h } from "./dom.js";

const MOST = 3;

export function stars(count) {
  const signs = "★".repeat(count) + "☆".repeat(MOST - count);
  return h("span.stars", { role: "img", ariaLabel: `${count} of ${MOST} stars` }, signs);
}
