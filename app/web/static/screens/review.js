// After a solitaire: the result, the agents on the same deal, and the costliest moves.

import { fill, h, table } from "../parts/dom.js";
import { stars } from "../parts/stars.js";
import { newQuestion } from "../parts/taps.js";
import { capitalised, counted, percent, sentence } from "../parts/words.js";
import { climb } from "./ladder.js";

export function afterTheGame(game) {
  const { given_up: isGivenUp, solitaire } = game.state;
  const verdict = solitaire.is_won ? "You won!" : isGivenUp ? "You gave up" : "No move is left";
  const [rivals, costliest] = [h("div.stack", {}, "Playing…"), h("div.stack", {}, "Judging…")];
  const showFailure = (element) => (error) => fill(element, sentence(error.message));
  const compared = game.post("rivals");
  compared.then((found) => fill(rivals, rivalResults(found)), showFailure(rivals));
  Promise.all([game.get("review"), compared]).then(
    ([review, { watched }]) => fill(costliest, costlyMoves(review, watched)),
    showFailure(costliest),
  );

  const panel = h(
    "section.panel.ending",
    {},
    h(
      "h2",
      { role: "status" },
      verdict,
      solitaire.is_won && solitaire.stars ? [" ", stars(solitaire.stars)] : null,
    ),
    newQuestion(h("div.row", {}, waysOn(game))),
    h("h3", {}, "On the same deal"),
    rivals,
    h("h3", {}, "Your costliest moves"),
    costliest,
    !solitaire.was_unaided && h("p.quiet", {}, whatTheRecordHas(solitaire.first_result)),
  );
  requestAnimationFrame(() => panel.scrollIntoView({ behavior: "smooth", block: "nearest" }));
  return panel;
}

function waysOn(game) {
  const { is_won: isWon, next_level: nextLevel, stars: earned } = game.state.solitaire;
  const buttons = [
    isWon && nextLevel && h("button", { onclick: () => climb(nextLevel) }, "Next level"),
    h("button", { onclick: () => game.playAgain() }, "Play again"),
    h("button", { onclick: () => game.playAgain(true) }, "Same deal"),
    earned !== null && h("a.button", { href: "#/ladder" }, "The ladder"),
  ].filter(Boolean);
  buttons[0].classList.add("primary");
  return buttons;
}

function whatTheRecordHas(wasWon) {
  if (wasWon === null) return "You had help, so your record leaves this game out.";
  return `Your record keeps your first result on this deal, a ${wasWon ? "win" : "loss"}.`;
}

/** `watched` is a file with your game first, and then each agent's. */
function rivalResults({ results, watched }) {
  const row = ({ name, about, cards_left: cardsLeft, moves }, index) => [
    [name, about && h("small.about", {}, about)],
    cardsLeft ? `${counted(cardsLeft, "card")} left` : `won in ${moves}`,
    h(
      "a",
      { href: `#/replay/watched/${watched}/1${index ? `-${index + 1}` : ""}` },
      index ? "Beside yours" : "Watch",
    ),
  ];
  return table(["Player", "Result", "Replay"], results.map(row));
}

function costlyMoves({ moves, hindsight }, watched) {
  const item = ({ move, played, better, chance, better_chance: betterChance }) => {
    const digits = betterChance - chance < 0.02 ? 1 : 0;
    return h(
      "li",
      {},
      h("a", { href: `#/replay/watched/${watched}/1?move=${move - 1}` }, `Move ${move}`),
      `: you chose ${played}. `,
      h("b", {}, capitalised(better)),
      ` was better: a ${percent(betterChance, digits)} chance of winning, in place of ${percent(chance, digits)}.`,
    );
  };
  const none = h("p", {}, "None of your moves gave up any chance that could be measured.");
  return [moves.length ? h("ol.points", {}, moves.map(item)) : none, h("p.quiet", {}, hindsight)];
}
