// An agent's probability and value for each legal move: on the cards, and in a table.

import { h, setVariables, table } from "./dom.js";
import { capitalised, percent, signed } from "./words.js";

/** The likeliest first, each with a letter that ties its row to its cards. */
export function rankMoves(moves, opinion, arePayoffs) {
  return moves
    .map((move) => ({ ...move, ...opinion.moves[move.action] }))
    .sort((a, b) => b.probability - a.probability || b.value - a.value)
    .map((move, index) => ({
      ...move,
      letter: String.fromCharCode("a".charCodeAt(0) + index),
      valueText: arePayoffs ? signed(move.value, 2) : percent(move.value, 1),
    }));
}

/** The figures go on whichever of a move's cards has most room. Any other gets just the letter. */
export function addBadges(move, cards) {
  const crowding = (card) => card.querySelectorAll(".badge b").length;
  const byRoom = [...cards].sort((a, b) => crowding(a) - crowding(b));
  for (const card of byRoom) {
    const figures = [h("b", {}, ` ${percent(move.probability)}`), h("span", {}, move.valueText)];
    const kind = move.letter === "a" ? "span.badge.likeliest" : "span.badge";
    const badges =
      card.querySelector(":scope > .badges") ??
      card.appendChild(h("span.badges", { ariaHidden: "true" }));
    badges.append(h(kind, {}, move.letter, card === byRoom[0] && figures));
  }
}

export function opinionTable(moves, { agent, sees_every_card: isCeiling, judge, meaning }, played) {
  const row = ({ letter, name, action, probability, valueText }) => [
    [
      h("span.letter", {}, letter),
      capitalised(name),
      action === played && [" ", h("mark", {}, "played")],
    ],
    setVariables(h("span.meter", {}, percent(probability)), { share: probability }),
    valueText,
  ];
  const chooser = isCeiling ? `${agent}, a ceiling that sees every card` : agent;
  return [
    table([`Moves for ${agent}`, "Probability", "Value"], moves.map(row)),
    h("p.quiet", {}, `Probabilities by ${chooser}. Values by ${judge}: ${meaning}.`),
  ];
}
