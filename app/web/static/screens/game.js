// A game in play, of either kind: sending its steps, and showing what comes back.

import { get, post } from "../parts/api.js";
import { h } from "../parts/dom.js";
import { clearTrouble, dialog } from "../parts/notices.js";
import { PartyScreen } from "./party.js";
import { SolitaireScreen } from "./solitaire.js";

export default async function gameScreen({ parts: [name], signal }) {
  const game = new Game(name, await get(`games/${name}`));
  const screen = new (game.state.solitaire ? SolitaireScreen : PartyScreen)(game, signal);
  game.onChange = () => screen.draw();
  screen.draw();
  const catchUp = () => document.hidden || game.catchUp();
  document.addEventListener("visibilitychange", catchUp, { signal });
  return screen.element;
}

class Game {
  #queue = [];

  constructor(name, state) {
    this.name = name;
    this.state = state;
  }

  get(what) {
    return get(`games/${this.name}/${what}`);
  }

  /** The revision says which position this answers, so nothing can be played twice. */
  async post(what, content = {}) {
    try {
      return await post(`games/${this.name}/${what}`, {
        revision: this.state.revision,
        ...content,
      });
    } catch (error) {
      if (error.isStale) await this.catchUp();
      throw error;
    }
  }

  async step(what, content) {
    clearTrouble();
    this.#show(await this.post(what, content));
  }

  get isBusy() {
    return this.#queue.length > 0;
  }

  /** Runs it after all that was tapped before. If one fails, those behind it are dropped. */
  async inTurn(task) {
    if (this.#queue.push(task) > 1) return;
    try {
      for (; this.#queue.length > 0; this.#queue.shift()) await this.#queue[0]();
    } finally {
      this.#queue = [];
    }
  }

  /** With what another tab has played. */
  async catchUp() {
    this.#show(await get(`games/${this.name}`));
  }

  #show(state) {
    if (state.revision <= this.state.revision) return;
    this.state = state;
    this.onChange();
  }

  async playAgain(sameDeal = false) {
    const { name } = await this.post("again", { same_deal: sameDeal });
    location.hash = `#/game/${name}`;
  }

  async showRules(...more) {
    const { rules, tips } = await this.get("rules");
    const list = (lines) =>
      h(
        "ul.points",
        {},
        lines.map((line) => h("li", {}, line)),
      );
    const content = [list(rules), tips.length > 0 && [h("h3", {}, "Tips"), list(tips)], more];
    await dialog("Rules", content, "Close");
  }
}
