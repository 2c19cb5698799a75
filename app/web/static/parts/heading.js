import { h } from "./dom.js";

/** A game's title, with its house rules beneath. */
export const heading = (tag, { title, house_rules: houseRules }) =>
  h("hgroup", {}, h(tag, {}, title), houseRules && h("small", {}, houseRules));
