// The one screen that is for a single person: a hand, or a new card, to be memorised.

import { Board } from "../parts/board.js";
import { h } from "../parts/dom.js";
import { newQuestion } from "../parts/taps.js";

/** `cards` come only once the person has asked for them. */
export function cover({ secret, people, players }, cards, showdown, step) {
  const name = () => h("bdi", {}, players[secret.seat].name);
  const thing = secret.what.replace("your ", "");
  const earlier = secret.times_opened - (cards ? 1 : 0);
  const times = earlier > 1 ? `${earlier} times` : "once";
  const warning =
    earlier > 0 &&
    h("p.warning", { role: "alert" }, `This ${thing} has been opened ${times} before.`);
  const button = (text, what) =>
    newQuestion(h("button.primary.large", { onclick: () => step(what) }, text));
  const content = cards
    ? [
        h("h1", { tabIndex: -1 }, name(), `’s ${thing}`),
        new Board().show(cards).element,
        h("p", {}, "If you are called, you must point to the right slot."),
        warning,
        button("I have it: hide", "hide"),
      ]
    : [
        showdown,
        h(
          "h1",
          { tabIndex: -1 },
          people.length > 1 ? "Pass the phone to " : "For your eyes only, ",
          name(),
        ),
        h("p", {}, `You see ${secret.what} only once. Let nobody else look.`),
        warning,
        button(["Show ", name(), `’s ${thing}`], "look"),
      ];
  return h("section.cover", {}, content);
}
