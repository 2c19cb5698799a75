// One replay at one move, with what an agent makes of that position.

import { get, post } from "../parts/api.js";
import { Board } from "../parts/board.js";
import { fill, h } from "../parts/dom.js";
import { agentChoice, field, select } from "../parts/forms.js";
import { noteLines } from "../parts/notes.js";
import { addBadges, opinionTable, rankMoves } from "../parts/opinion.js";
import { flipNews, hands, tally, titleList } from "../parts/tabletop.js";
import { sentence } from "../parts/words.js";

const NOT_YOURS = "It is another player's turn. Their opinion would give their cards away.";

export class Pane {
  #shown = null; // { move, view, frame }
  #latest = null; // the request whose answer is still wanted
  #isAsking = false;
  #board = new Board();
  #above = h("div");
  #onFelt = h("div");
  #below = h("div.stack");
  #opinion = h("div.opinion.stack");
  #takeOver = h("button", { onclick: () => this.#startPlaying() }, "Take over");
  #commentator;

  constructor(path, replay) {
    this.path = path;
    this.replay = replay;
    this.#commentator = select([
      ["", `Whoever moves, or else ${replay.expert}`],
      ...replay.agents.map(agentChoice),
    ]);
    this.#commentator.onchange = () => this.show(this.#shown.move, this.#shown.view);
    const felt = h("div.felt", {}, h("div.room", {}, this.#board.element), this.#onFelt);
    const controls = h(
      "div.row.settings",
      {},
      field("Opinion of", this.#commentator),
      this.#takeOver,
    );
    this.element = h(
      "section.pane",
      { ariaLabel: replay.result },
      h("div.stage", {}, h("h2", {}, replay.result), this.#above, felt),
      h("div.analysis", {}, controls, this.#opinion, this.#below),
    );
  }

  /** Resolves when the position is drawn. The opinion follows, as it may take a search. */
  async show(wantedMove, view) {
    const move = Math.min(wantedMove, this.replay.actions.length);
    const request = Symbol("position");
    this.#latest = request;
    const frame = await get(`${this.path}/${move}`, view);
    if (this.#latest !== request) return;
    this.#shown = { move, view, frame };
    this.#takeOver.disabled = frame.is_over;
    if (frame.table) this.#drawTable(frame);
    else this.#drawSolitaire(frame);
    for (const badge of this.element.querySelectorAll(".badges")) badge.remove();
    this.#opinion.ariaBusy = "true";
    this.#askForOpinion();
  }

  #drawSolitaire({ solitaire, last_move: lastMove }) {
    this.#board.show(solitaire.board);
    fill(this.#onFelt, h("div.notes", {}, noteLines(solitaire.notes, `after ${lastMove}`)));
  }

  #drawTable({ table: top }) {
    this.#board.show(top.pyramid);
    fill(this.#above, tally(top, true));
    fill(this.#onFelt, hands(top.players));
    fill(this.#below, top.titles && titleList(top), top.flips.slice(-2).reverse().map(flipNews));
  }

  /** One request at a time, for the latest position, however fast the timeline is dragged. */
  async #askForOpinion() {
    if (this.#isAsking) return;
    const asked = this.#shown;
    const { move, view, frame } = asked;
    let draw = () => fill(this.#opinion, !frame.is_over && h("p.quiet", {}, NOT_YOURS));
    if (frame.has_opinion) {
      this.#isAsking = true;
      const query = { ...view, agent: this.#commentator.value };
      draw = await get(`${this.path}/${move}/opinion`, query).then(
        (opinion) => () => this.#drawOpinion(opinion),
        (error) => () => fill(this.#opinion, h("p", {}, sentence(error.message))),
      );
      this.#isAsking = false;
    }
    if (asked !== this.#shown) return this.#askForOpinion();
    draw();
    this.#opinion.ariaBusy = null;
  }

  #drawOpinion(opinion) {
    const { move, frame } = this.#shown;
    const moves = rankMoves(
      frame.solitaire?.moves ?? frame.table.question.choices,
      opinion,
      Boolean(frame.table),
    );
    for (const each of moves) addBadges(each, this.#cardsOf(each));
    fill(this.#opinion, opinionTable(moves, opinion, this.replay.actions[move]));
  }

  /** The elements that a move is about: its cards, the stock, or the hand that it names. */
  #cardsOf(move) {
    const { table: top } = this.#shown.frame;
    if (top) {
      const seats = this.#onFelt.querySelectorAll(".hands > li");
      const own = seats[top.question.seat].querySelectorAll(".card");
      return [seats[move.seat] ?? own[move.slot]].filter(Boolean);
    }
    const stock = this.#board.cards.filter((card) => card.where === "stock");
    const places = move.places.length ? move.places : stock.map((card) => card.place);
    return places.map((place) => this.#board.elementAt(place));
  }

  async #startPlaying() {
    const { move, view } = this.#shown;
    const { name } = await post(`${this.path}/${move}/take-over?seat=${view.seat}`);
    location.hash = `#/game/${name}`;
  }
}
