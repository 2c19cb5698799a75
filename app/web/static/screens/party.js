// The drinking game, on one phone that goes round the table.

import { Board } from "../parts/board.js";
import { cardName, cardPicture } from "../parts/card.js";
import { fill, h } from "../parts/dom.js";
import { flipNews, hands, latestNews, tally, titleList } from "../parts/tabletop.js";
import { questionPanel } from "./question.js";

const HANDOVER_MS = 700;

export class PartyScreen {
  #game;
  #holder = null; // the seat of the person who has the phone, if we know
  #pyramid = new Board(() => this.#game.step("turn"));
  #tally = h("div.tally-bar");
  #felt = h("div.felt.pyramid", {}, this.#pyramid.element);
  #rest = h("div.rest");
  #table = h("div.table", {}, this.#felt, this.#rest);
  #cover = h("section.cover");
  element = h("div.party", {}, this.#tally, this.#cover, this.#table);

  constructor(game) {
    this.#game = game;
  }

  draw() {
    const { table, given_up: isGivenUp } = this.#game.state;
    const cover = !isGivenUp && this.#coverFor(table);
    fill(this.#tally, tally(table));
    this.#showCover(cover);
    this.#drawPyramid(table.pyramid, isGivenUp ? null : table.next_flip);
    fill(this.#rest, cover ? [] : this.#panels(table, isGivenUp));
    this.#goToWhatIsNext(table);
  }

  #goToWhatIsNext({ question, next_flip: nextFlip }) {
    const panel = question ? this.#rest.querySelector(".now") : this.#felt;
    panel?.scrollIntoView({ behavior: "smooth", block: "nearest" });
    const control = this.#cover.hidden
      ? this.#pyramid.elementAt(nextFlip)
      : this.#cover.querySelector("h1");
    (control ?? this.#rest.querySelector("h2"))?.focus({ preventScroll: true });
  }

  #drawPyramid(pyramid, nextFlip) {
    this.#pyramid.show(pyramid).mark("glows", [nextFlip]);
    for (const { place } of pyramid.cards)
      this.#pyramid.elementAt(place).disabled = place !== nextFlip;
    if (nextFlip !== null) this.#pyramid.elementAt(nextFlip).ariaLabel = "Turn the next card";
  }

  #panels(table, isGivenUp) {
    const news = latestNews(table);
    const handsInSight = h("div.felt", {}, hands(table.players));
    if (table.titles) {
      return [h("section.panel", {}, news), this.#titles(table), handsInSight, reveal(table.flips)];
    }
    const next = isGivenUp ? h("h2", {}, "This game was given up") : this.#prompt(table);
    return [
      h("section.panel.now", {}, news, next),
      !table.has_secret_hands && handsInSight,
      h("button", { onclick: () => this.#game.showRules() }, "Rules"),
    ];
  }

  #prompt(table) {
    if (!table.question) return h("p.prompt", {}, "Tap the glowing card.");
    return questionPanel(table, (actions) => this.#game.step("answer", { actions }));
  }

  #titles(table) {
    return h(
      "section.panel",
      {},
      h("h2", { tabIndex: -1 }, "The titles"),
      titleList(table),
      h(
        "div.row",
        {},
        h("button.primary", { onclick: () => this.#game.playAgain() }, "Play again"),
        h("a.button", { href: `#/replay/played/${this.#game.name}/1` }, "Watch it again"),
      ),
    );
  }

  // The cover

  #showCover(content) {
    fill(this.#cover, content).hidden = !content;
    this.#table.hidden = Boolean(content);
  }

  #coverFor(table) {
    const { secret, question, people, players } = table;
    const isShared = people.length > 1;
    const seat = secret?.seat ?? (isShared && table.has_secret_hands ? question?.seat : undefined);
    if (seat === undefined || (!secret && seat === this.#holder)) return null;

    const name = () => h("bdi", {}, players[seat].name);
    const onclick = () => {
      this.#holder = seat;
      return secret ? this.#showSecret(secret) : this.draw();
    };
    const flipped = table.pyramid.cards.find((card) => card.place === table.turned - 1);
    const card =
      flipped && h("div.card", { role: "img", ariaLabel: cardName(flipped) }, cardPicture(flipped));
    const changesHands = isShared && seat !== this.#holder;
    const label = secret ? `Show ${secret.what.replace("your", "my")}` : ["I am ", name()];
    const button = h("button.primary.large", { onclick, disabled: Boolean(secret) }, label);
    // The last player's finger is still on the screen, and must not uncover the next one's hand.
    setTimeout(() => {
      button.disabled = false;
    }, HANDOVER_MS);
    return [
      h(
        "h1",
        { tabIndex: -1 },
        changesHands ? "Pass the phone to " : "For your eyes only, ",
        name(),
      ),
      flipped && h("div.so-far", {}, card, latestNews(table)),
      secret && h("p", {}, `You see ${secret.what} only once. Let nobody else look.`),
      button,
    ];
  }

  async #showSecret({ what }) {
    const cards = await this.#game.post("look");
    const done = h(
      "button.primary.large",
      { onclick: () => this.#game.step("hide") },
      "I have it: hide",
    );
    this.#showCover([
      h("h1", {}, `Memorise ${what}`),
      new Board().show(cards).element,
      h("p", {}, "If you are called, you must point to the right slot."),
      done,
    ]);
    done.focus();
  }
}

/** The bluffs that worked and the slips of memory, and beneath them the whole game. */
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
