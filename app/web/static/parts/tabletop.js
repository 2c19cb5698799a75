// The parts of a table of several players, for playing and for watching.

import { Board } from "./board.js";
import { h } from "./dom.js";
import { shortNames } from "./words.js";

/** A function from a seat to its name, as an element that fits a narrow place. */
export function nameTags(players) {
  const short = shortNames(players.map(({ name }) => name));
  return (seat) => h("bdi", { title: players[seat].name }, short[seat]);
}

export function tally({ players, mover, floor }, showsEveryTurn = false) {
  const nameOf = nameTags(players);
  const current = floor && !showsEveryTurn ? null : mover;
  const count = ([what, number]) => h("span", {}, `${what} `, h("b", {}, number));
  const chip = (player, seat) =>
    h(
      "li",
      { ariaCurrent: seat === current ? "true" : null },
      nameOf(seat),
      h("div", {}, Object.entries(player.tally).map(count)),
    );
  return h("ul.tally", { ariaLabel: "Tally" }, players.map(chip));
}

export function hands(players) {
  const nameOf = nameTags(players);
  const hand = (player, seat) =>
    h("li", {}, nameOf(seat), new Board().show({ ...player.hand, labels: [] }).element);
  return h("ul.hands", { ariaLabel: "Hands" }, players.map(hand));
}

export function flipNews({ title, events, remark }) {
  const line = ({ text, mark }) => h("li", {}, text, mark && [" ", h("mark", {}, mark)]);
  const lines = remark ? [{ text: remark }] : events;
  return h("div.flip", {}, h("h3", {}, title), h("ul", {}, lines.map(line)));
}

export function showdownBanner({ is_proved: isProved, card, text, penalty }) {
  return h(
    isProved ? "div.showdown.proved" : "div.showdown.caught",
    { role: "status" },
    new Board().show({ ...card, labels: [] }).element,
    h(
      "div",
      {},
      h("h2", {}, isProved ? "Proved!" : "Caught!"),
      h("b", {}, penalty),
      h("p", {}, text),
    ),
  );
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
