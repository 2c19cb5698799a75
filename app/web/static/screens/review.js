// After a solitaire: the result, the agents on the same deal, and the costliest moves.

import { fill, h, setVariables, table } from "../parts/dom.js";
import { stars } from "../parts/stars.js";
import { counted, sentence } from "../parts/words.js";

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
    solitaire.is_won && confetti(),
    h(
      "h2",
      { role: "status" },
      verdict,
      solitaire.is_won && solitaire.stars ? [" ", stars(solitaire.stars)] : null,
    ),
    h(
      "div.row",
      {},
      h("button.primary", { onclick: () => game.playAgain() }, "Play again"),
      h("button", { onclick: () => game.playAgain(true) }, "Same deal"),
      solitaire.stars !== null && h("a.button", { href: "#/ladder" }, "The ladder"),
    ),
    h("h3", {}, "On the same deal"),
    rivals,
    h("h3", {}, "Your costliest moves"),
    costliest,
    !solitaire.was_unaided &&
      h("p.quiet", {}, "You had help, so your record leaves this game out."),
  );
  requestAnimationFrame(() => panel.scrollIntoView({ behavior: "smooth", block: "nearest" }));
  return panel;
}

/** `watched` is a file with your game first, and then each agent's. */
function rivalResults({ results, watched }) {
  const row = ({ name, cards_left: cardsLeft, moves }, index) => [
    name,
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
  const points = (share) => (100 * share).toFixed(1);
  const item = ({ move, played, better, mean, low, high, exact, is_blunder: isClear }) => {
    const interval = `${points(low)} to ${points(high)}${isClear ? "" : ", so it may be noise"}`;
    return h(
      "li",
      {},
      h("a", { href: `#/replay/watched/${watched}/1?move=${move - 1}` }, `Move ${move}`),
      `: you chose ${played}. Better was `,
      h("b", {}, better),
      `, by ${points(mean)} points of winning chance `,
      h("small", {}, `(${exact ? "exactly" : interval})`),
    );
  };
  const none = h("p", {}, "None of your moves gave up any chance that could be measured.");
  return [moves.length ? h("ol.points", {}, moves.map(item)) : none, h("p.quiet", {}, hindsight)];
}

function confetti() {
  const flake = (_, i) =>
    setVariables(h("span", {}, "♠♥♣♦"[i % 4]), { across: Math.random(), delay: Math.random() });
  return h("div.confetti", { ariaHidden: "true" }, Array.from({ length: 40 }, flake));
}
