// An agent's probability and value for each legal move: on the cards, and in a table.

import { h, setVariables, table } from "./dom.js";
import { capitalised, percent, signed } from "./words.js";

/** The move that it plays or the likeliest first, each with a letter that ties its row to its cards. */
export function rankMoves(moves, opinion, areScores) {
  return moves
    .map((move) => ({ ...move, ...opinion.moves[move.action] }))
    .sort((a, b) => b.probability - a.probability || b.value - a.value)
    .map((move, index) => ({
      ...move,
      letter: String.fromCharCode("a".charCodeAt(0) + index),
      probabilityText: opinion.has_policy && percent(move.probability),
      valueText: areScores ? signed(move.value, 2) : percent(move.value, 1),
    }));
}

/** The figures go on whichever of a move's cards has most room. Any other gets just the letter. */
export function addBadges(move, cards) {
  const crowding = (card) => card.querySelectorAll(".badge span").length;
  const byRoom = [...cards].sort((a, b) => crowding(a) - crowding(b));
  for (const card of byRoom) {
    const { probabilityText, valueText } = move;
    const figures = [
      probabilityText && h("b", {}, ` ${probabilityText}`),
      h("span", {}, valueText),
    ];
    const kind = move.letter === "a" ? "span.badge.likeliest" : "span.badge";
    const badges =
      card.querySelector(":scope > .badges") ??
      card.appendChild(h("span.badges", { ariaHidden: "true" }));
    badges.append(h(kind, {}, move.letter, card === byRoom[0] && figures));
  }
}

export function opinionTable(moves, opinion, played) {
  const { agent, player, judge, meaning, plays, has_policy: hasPolicy } = opinion;
  const meter = (text, share) => setVariables(h("span.meter", {}, text), { share });
  const row = ({ letter, name, action, probability, probabilityText, value, valueText }) => [
    [
      h("span.letter", {}, letter),
      capitalised(name),
      action === played && [" ", h("mark", {}, "played")],
      action === plays && action !== played && [" ", h("mark.other", {}, `${agent} plays this`)],
    ],
    ...(hasPolicy ? [meter(probabilityText, probability), valueText] : [meter(valueText, value)]),
  ];
  const notes = [
    !opinion.is_the_players && [
      h("b", {}, `These figures are ${agent}’s, and not those of `, h("bdi", {}, player), ". "),
    ],
    opinion.sees_every_card && `${agent} sees every card. `,
    hasPolicy
      ? `A value is ${meaning}, as ${judge} judges it.`
      : `${agent} goes by its own chance of winning after each move.`,
  ];
  const headings = hasPolicy ? ["Probability", "Value"] : ["Chance of winning"];
  return [h("p.quiet", {}, notes), table([`Moves for ${agent}`, ...headings], moves.map(row))];
}
