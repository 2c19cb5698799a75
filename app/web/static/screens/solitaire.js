// Playing a solitaire. The server lists the legal moves by their cards, and explains any other.

import { animate, Board } from "../parts/board.js";
import { fill, h } from "../parts/dom.js";
import { allowDrags } from "../parts/drags.js";
import { fountain } from "../parts/fountain.js";
import { heading } from "../parts/heading.js";
import { noteLines } from "../parts/notes.js";
import { onKeys } from "../parts/taps.js";
import { confirmGivingUp } from "../parts/unfinished.js";
import { capitalised, sentence } from "../parts/words.js";
import { afterTheGame } from "./review.js";

const RANK_KEYS = { 1: "A", 0: "10", T: "10" };
const KEYS =
  "Type a rank to pick its card: A, 2 to 9, T, J, Q or K. Or go from card to card with the arrows, " +
  "and press Enter. D draws, U undoes, H gives a hint, and ? shows the rules.";

export class SolitaireScreen {
  #game;
  #picked = [];
  #isSearching = false;
  #wasWon;
  #board = new Board((place) => this.#tap(place));
  #notes = h("div.notes");
  #run = h("b.run");
  #message = h("p.message", { role: "status" });
  #ending = h("div");
  #buttons = {
    draw: h("button.primary.repeats", { onclick: () => this.#draw() }),
    undo: h("button.repeats", { onclick: () => this.#undo() }, "Undo"),
    hint: h("button", { onclick: () => this.#hint() }, "Hint"),
    rules: h("button", { onclick: () => this.#showRules() }, "Rules"),
    giveUp: h("button", { onclick: () => this.#giveUp() }, "Give up"),
    newDeal: h("button", { onclick: () => this.#newDeal() }, "New deal"),
  };

  constructor(game, signal) {
    this.#game = game;
    this.#wasWon = this.#position.is_won;
    const felt = h("div.felt", {}, h("div.room", {}, this.#board.element), this.#notes, this.#run);
    const toolbar = h("div.toolbar", {}, Object.values(this.#buttons));
    const play = h("div.play", {}, heading("h1", game.state), felt, this.#message, toolbar);
    this.element = h("div.solitaire", {}, play, this.#ending);
    onKeys((key) => this.#handlerOf(key), signal);
    if (this.#position.are_dragged) {
      allowDrags(this.#board, (place, target) => this.#drop(place, target));
    }
  }

  get #position() {
    return this.#game.state.solitaire;
  }

  /** The move that turns the stock: a draw or a redeal. */
  get #stockMove() {
    return this.#position.moves.find((move) => move.places.length === 0);
  }

  get #stockPlace() {
    return this.#board.cards.find((card) => card.where === "stock")?.place;
  }

  draw() {
    const { is_over: isOver, given_up: isGivenUp } = this.#game.state;
    const {
      board,
      notes,
      can_undo: canUndo,
      moves_made: movesMade,
      run,
      is_won: isWon,
    } = this.#position;
    const hadFocus = this.#board.element.contains(document.activeElement);
    this.#board.show(board);
    this.#board.element.inert = isOver;
    this.#setPicked([]);
    this.#suggest(null);
    this.#say("");
    const inReach = this.#cardsInReach();
    this.#board.mark("repeats", [this.#stockPlace]);
    if (this.#position.are_dragged) {
      this.#board.mark(
        "movable",
        this.#position.moves.flatMap((move) => move.places),
      );
    }
    for (const { place } of board.cards) {
      this.#board.elementAt(place).tabIndex = inReach.includes(place) ? 0 : -1;
    }
    if (hadFocus && !document.activeElement.matches(".card:not([inert])"))
      this.#focusNext(inReach, 1);
    fill(this.#notes, noteLines(notes, `moves: ${movesMade}`));
    this.#run.textContent = run > 1 && !isOver ? `Run of ${run}` : "";
    animate(this.#run, { scale: [1.4, 1] });
    if (isWon && !this.#wasWon) fountain(this.#board.element);
    this.#wasWon = isWon;

    const { draw, undo, hint, giveUp } = this.#buttons;
    draw.textContent = capitalised(this.#stockMove?.name ?? "draw");
    draw.disabled = isGivenUp || !this.#stockMove;
    draw.hidden = this.#position.are_dragged && !this.#stockMove && this.#stockPlace === undefined;
    undo.disabled = !canUndo;
    hint.disabled = isOver;
    giveUp.disabled = isOver;
    this.element.classList.toggle("fills", !isOver);
    fill(this.#ending, isOver && afterTheGame(this.#game));
  }

  /** Taps and keys wait their turn. By then the game may have ended. */
  #whileInPlay(task) {
    this.#buttons.undo.disabled &&= this.#game.state.is_over;
    return this.#game.inTurn(() => this.#game.state.is_over || task());
  }

  /** A tap on the stock is for whichever card is on top by then. Any other is for that very card. */
  #tap(place) {
    const card = this.#board.cards.find((each) => each.place === place);
    const hasUse = this.#picked.length > 0 || this.#movesWith([place]).length > 0;
    if (card.where === "stock" && !(card.rank && hasUse)) return this.#draw(true);
    const isUnmoved = () =>
      this.#board.cards.some((each) => each.place === place && each.where === card.where);
    return this.#whileInPlay(() => isUnmoved() && this.#pick(place));
  }

  /** A card waits for a second if some move needs it with another. All else is for the server. */
  async #pick(place) {
    if (this.#picked.includes(place)) return this.#setPicked([]);
    const places = [...this.#picked, place];
    const moves = this.#movesWith(places);
    this.#say("");
    if (moves.length > 0 && moves.every((move) => move.places.length > places.length)) {
      return this.#setPicked(places);
    }
    await this.#send(places, place);
  }

  #drop(place, target) {
    return this.#whileInPlay(() => this.#send([place, target], place));
  }

  /** If the rules refuse, the card at `place` shakes its head. */
  async #send(places, place) {
    try {
      await this.#game.step("pick", { places });
    } catch (refusal) {
      if (!refusal.isAgainstTheRules) throw refusal;
      this.#setPicked([]);
      this.#say(refusal.message, "wrong");
      const element = this.#board.elementAt(place);
      if (element) animate(element, { rotate: ["0deg", "-5deg", "5deg", "-3deg", "0deg"] });
    }
  }

  #movesWith(places) {
    return this.#position.moves.filter((move) =>
      places.every((each) => move.places.includes(each)),
    );
  }

  #setPicked(places) {
    this.#picked = places;
    this.#board.mark("picked", places);
    for (const { place } of this.#board.cards) {
      this.#board.elementAt(place).ariaPressed = places.includes(place) ? "true" : null;
    }
  }

  /** A tap that was meant as a draw never redeals. */
  #draw(isOnStock = false) {
    const meant = this.#stockMove?.name;
    return this.#whileInPlay(() => {
      const move = this.#stockMove;
      if (!move) return isOnStock && this.#pick(this.#stockPlace);
      return (meant ?? "draw") === move.name && this.#game.step("play", { action: move.action });
    });
  }

  #undo() {
    return this.#game.inTurn(() => this.#position.can_undo && this.#game.step("undo"));
  }

  /** The game can go on during the search. */
  #hint() {
    return this.#whileInPlay(async () => {
      if (this.#isSearching) return;
      await this.#game.step("ask-for-hint");
      this.#findHint();
    });
  }

  async #findHint() {
    this.#isSearching = true;
    this.#say("Looking for the best move…");
    const { revision, action, text } = await this.#game.get("hint").finally(() => {
      this.#isSearching = false;
      this.#say("");
    });
    if (revision !== this.#game.state.revision) return;
    this.#suggest(this.#position.moves.find((move) => move.action === action));
    this.#say(`Hint: ${text}`, "hint");
  }

  #suggest(move) {
    this.#board.mark("glows", move?.places.concat(move.target ?? []) ?? []);
    this.#buttons.draw.classList.toggle("glows", move?.places.length === 0);
  }

  #say(text, kind = "") {
    const otherwise = this.#game.state.is_over ? "" : this.#position.the_one_rule;
    this.#message.textContent = text ? sentence(text) : otherwise;
    this.#message.dataset.kind = kind;
  }

  #showRules() {
    return this.#game.showRules(h("h3", {}, "Keyboard"), h("p", {}, KEYS));
  }

  async #giveUp() {
    if (await confirmGivingUp()) await this.#whileInPlay(() => this.#game.step("give-up"));
  }

  async #newDeal() {
    const isUnderWay = !this.#game.state.is_over && this.#position.moves_made > 0;
    if (!isUnderWay || (await confirmGivingUp()))
      await this.#game.inTurn(() => this.#game.playAgain());
  }

  // The keyboard

  #handlerOf(key) {
    const command = {
      D: () => this.#draw(),
      U: () => this.#undo(),
      H: () => this.#hint(),
      "?": () => this.#showRules(),
    }[key];
    if (command) return command;
    if (this.#game.state.is_over) return null;
    if (key === "Escape") return () => this.#setPicked([]);
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (step) return () => this.#focusNext(this.#cardsInReach(), step);
    const pickRank = () => this.#whileInPlay(() => this.#pickRank(RANK_KEYS[key] ?? key));
    return /^[0-9ATJQK]$/.test(key) ? pickRank : null;
  }

  /** Their places, from left to right. */
  #cardsInReach() {
    const isInReach = ({ place, is_covered: isCovered }) =>
      place !== null && (!isCovered || this.#movesWith([place]).length > 0);
    const cards = this.#board.cards.filter(isInReach);
    return cards.sort((a, b) => a.at.wide[0] - b.at.wide[0]).map((card) => card.place);
  }

  #pickRank(rank) {
    const ofRank = this.#board.cards.filter((card) => card.rank === rank).map((card) => card.place);
    const inReach = this.#cardsInReach().filter((place) => ofRank.includes(place));
    const fitting = inReach.filter((place) => this.#movesWith([...this.#picked, place]).length > 0);
    if (fitting.length === 1) return this.#pick(fitting[0]);
    if (fitting.length === 0) return this.#say(`No ${rank} can be played just now`, "wrong");
    this.#focusNext(fitting, 1);
    this.#say(
      `More than one ${rank} fits. Press Enter for this one, or the key again for the next`,
    );
  }

  #focusNext(places, step) {
    const elements = places.map((place) => this.#board.elementAt(place));
    const index = elements.indexOf(document.activeElement);
    elements
      .at((Math.max(index, step < 0 ? 0 : -1) + step) % elements.length)
      ?.focus({ preventScroll: true });
  }
}
