// The drinking game, on one phone that lies on the table.

import { Board } from "../parts/board.js";
import { fill, h } from "../parts/dom.js";
import { flipNews, hands, showdownBanner, tally, titleList } from "../parts/tabletop.js";
import { newQuestion, READING_MS } from "../parts/taps.js";
import { cover } from "./cover.js";
import { floorPanel, questionPanel } from "./question.js";

export class PartyScreen {
  #game;
  #drawnAt = 0;
  #earlier = null; // the table as it was last drawn
  #showdown = null;
  #claimers = new Set(); // the seats that have tapped their names, and are still to claim
  #pyramid = new Board(() => performance.now() - this.#drawnAt > READING_MS && this.#step("turn"));
  element = h("div.party");

  constructor(game) {
    this.#game = game;
  }

  /** Whether it was taken. A tap while the server is answering is for a question that has gone. */
  #step = (what, content) => {
    if (this.#game.isBusy) return false;
    this.#game.inTurn(() => this.#game.step(what, content));
    return true;
  };

  draw() {
    const { table, given_up: isGivenUp, secret_cards: secretCards } = this.#game.state;
    this.#noteWhatIsNew(table);
    const showdown = this.#showdown && showdownBanner(this.#showdown);
    this.#drawPyramid(table, isGivenUp);
    let parts;
    if (table.titles) parts = this.#ending(table, showdown);
    else if (table.secret && !isGivenUp) parts = cover(table, secretCards, showdown, this.#step);
    else parts = this.#table(table, showdown, isGivenUp);
    this.element.classList.toggle("fills", !table.titles);
    fill(this.element, tally(table), parts);
    this.#drawnAt = performance.now();
    const news = this.element.querySelector(".dock .flip ul");
    news?.scrollTo(0, news.scrollHeight);
    this.element.querySelector("[tabindex='-1']")?.focus({ preventScroll: true });
  }

  /** A call stays large until the next answer. After a reload, it does so if nothing has followed. */
  #noteWhatIsNew(table) {
    const eventsOf = (top) => top.flips.at(-1)?.events ?? [];
    const callsIn = (events) => events.map((event) => event.showdown).filter(Boolean);
    const isSameCard = this.#earlier?.turned === table.turned;
    let heard = isSameCard ? eventsOf(this.#earlier) : [];
    if (!this.#earlier) heard = eventsOf(table).slice(0, -1);
    const [fresh] = callsIn(eventsOf(table)).slice(callsIn(heard).length);
    if (fresh || !this.#earlier?.secret) this.#showdown = fresh;
    if (!isSameCard) this.#claimers.clear();
    this.#earlier = table;
  }

  #drawPyramid(table, isGivenUp) {
    const { pyramid, next_flip: nextFlip } = table;
    this.#pyramid
      .show(pyramid)
      .mark("glows", [nextFlip])
      .mark("in-play", [table.turned - 1]);
    for (const { place } of pyramid.cards) {
      this.#pyramid.elementAt(place).disabled = isGivenUp || place !== nextFlip;
    }
    if (nextFlip !== null) this.#pyramid.elementAt(nextFlip).ariaLabel = "Turn this card";
  }

  #table(table, showdown, isGivenUp) {
    const openHands = !table.has_secret_hands && hands(table.players);
    const controls = isGivenUp ? h("h2", {}, "This game was given up") : this.#controls(table);
    return [
      h("div.felt", {}, h("div.room", {}, this.#pyramid.element), openHands),
      h("section.panel.dock", {}, table.flips.map(flipNews), showdown, controls),
    ];
  }

  #controls(table) {
    const isLastCard = table.turned === table.pyramid.cards.length;
    const goOn = h(
      "button.primary",
      { onclick: () => this.#step("turn"), hidden: Boolean(table.question && !table.floor) },
      isLastCard ? "End the game" : table.turned ? "Next card" : "First card",
    );
    const takeBack = () => this.#step("take-back");
    const buttons = h(
      "div.buttons",
      {},
      h("button", { onclick: () => this.#game.showRules() }, "Rules"),
      h("button", { onclick: takeBack, disabled: !table.can_take_back }, "Take back"),
      goOn,
    );
    const answer = (actions) => this.#step("answer", { actions });
    const claim = (seat, action) => {
      if (this.#step("claim", { seat, action })) this.#claimers.delete(seat);
    };
    return newQuestion(
      table.floor
        ? floorPanel(table, this.#claimers, claim, goOn)
        : table.question && questionPanel(table, answer),
      buttons,
    );
  }

  #ending(table, showdown) {
    const again = h("button.primary", { onclick: () => this.#game.playAgain() }, "Play again");
    const watch = h("a.button", { href: `#/replay/played/${this.#game.name}/1` }, "Watch it again");
    return [
      h(
        "section.panel",
        {},
        h("h1", { tabIndex: -1 }, "The game is over"),
        showdown,
        titleList(table),
        newQuestion(h("div.row", {}, again, watch)),
        flipNews(table.flips.at(-1)),
      ),
      h("div.felt", {}, this.#pyramid.element, hands(table.players)),
      reveal(table.flips),
    ];
  }
}

/** The bluffs and the slips of memory, and beneath them the whole game. */
function reveal(flips) {
  const marked = flips
    .map((flip) => ({ ...flip, events: flip.events.filter((event) => event.mark) }))
    .filter((flip) => flip.events.length > 0);
  return h(
    "section.panel",
    {},
    marked.length > 0 && [h("h2", {}, "The reveal"), marked.map(flipNews)],
    h("details", {}, h("summary", {}, "All that happened"), flips.map(flipNews)),
  );
}
