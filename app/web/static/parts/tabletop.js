// The parts of a table of several players, for playing and for watching.

import { Board } from "./board.js";
import { h } from "./dom.js";

export function tally({ players, question }) {
  const chip = ({ name, tally: counts }, seat) =>
    h(
      "li",
      { ariaCurrent: seat === question?.seat ? "true" : null },
      h("bdi", { title: name }, name),
      h(
        "div",
        {},
        Object.entries(counts).map(([what, n]) => h("span", {}, `${what} `, h("b", {}, n))),
      ),
    );
  return h("ul.tally", { ariaLabel: "Tally" }, players.map(chip));
}

export function hands(players) {
  const hand = ({ name, hand: cards }) =>
    h("li", {}, h("bdi", {}, name), new Board().show({ ...cards, labels: [] }).element);
  return h("ul.hands", { ariaLabel: "Hands" }, players.map(hand));
}

export function flipNews({ title, events }) {
  const line = ({ text, mark }) => h("li", {}, text, mark && [" ", h("mark", {}, mark)]);
  return h("div.flip", {}, h("h3", {}, title), h("ul", {}, events.map(line)));
}

/** What has happened on the last card that was turned. */
export function latestNews({ flips, question }) {
  const flip = flips.at(-1);
  if (!flip) return null;
  const isQuiet = flip.events.length === 0 && !question;
  return flipNews(isQuiet ? { ...flip, events: [{ text: "Nobody has a match." }] } : flip);
}

export function titleList({ titles, players }) {
  const title = ({ name, meaning, seats }) => {
    const holders = seats.map((seat, i) => [i > 0 && ", ", h("bdi", {}, players[seat].name)]);
    return h(
      "li",
      {},
      h("h3", {}, name),
      h("p", {}, seats.length ? holders : "Nobody"),
      h("small", {}, meaning),
    );
  };
  return h("ul.titles", {}, titles.map(title));
}
