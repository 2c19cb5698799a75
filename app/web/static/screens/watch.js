// One replay, or two side by side, under one timeline.

import { get, getQuietly } from "../parts/api.js";
import { fill, h, setVariables } from "../parts/dom.js";
import { checkbox, field, select, tick } from "../parts/forms.js";
import { heading } from "../parts/heading.js";
import { onKeys } from "../parts/taps.js";
import { Pane } from "./pane.js";

const MOVE_MS = 900;

export default async function watchScreen({ parts: [shelf, name, numbers = "1"], query, signal }) {
  const open = async (number) => {
    const path = `replays/${shelf}/${name}/${number}`;
    return new Pane(path, await get(path));
  };
  const player = new Player(await Promise.all(numbers.split("-").slice(0, 2).map(open)), signal);
  await player.goTo(Number.parseInt(query.get("move"), 10) || 0);
  return player.element;
}

class Player {
  #panes;
  #signal;
  #move = 0;
  #playing = null; // a token for the loop that is playing, if any
  #timeline = h("input", {
    type: "range",
    ariaLabel: "Move",
    oninput: () => this.#jumpTo(this.#timeline.valueAsNumber),
  });
  #marks = h("div.marks");
  #counter = h("output");
  #play = h("button.primary.repeats", { onclick: () => this.#playOrPause() }, "Play");
  #hidden = checkbox(false);
  #seat;
  #addressTimer;

  constructor(panes, signal) {
    const { players, seat } = panes[0].replay;
    this.#panes = panes;
    this.#signal = signal;
    this.#timeline.max = Math.max(...panes.map(({ replay }) => replay.actions.length));
    this.#seat = select(
      players.map((name, index) => [index, name]),
      String(seat),
    );
    this.#hidden.onchange = () => this.goTo(this.#move);
    this.#seat.onchange = () => {
      this.goTo(this.#move);
      this.#markCostlyMoves();
    };

    const back = () => this.#jumpTo(this.#move - 1);
    const on = () => this.#jumpTo(this.#move + 1);
    const lastTurn = () => this.#jumpTo(this.#turns.findLast((move) => move < this.#move) ?? 0);
    const nextTurn = () =>
      this.#jumpTo(this.#turns.find((move) => move > this.#move) ?? this.#last);
    const keys = {
      ArrowLeft: back,
      ArrowRight: on,
      "[": lastTurn,
      "]": nextTurn,
      P: () => this.#playOrPause(),
    };
    onKeys((key) => keys[key], signal);
    signal.addEventListener("abort", () => this.#pause());
    this.element = h(
      "div.watch",
      {},
      h(
        "div.row.settings",
        {},
        heading("h1", panes[0].replay),
        tick("Show hidden cards", this.#hidden),
        players.length > 1 && field("As seen by", this.#seat),
      ),
      h(
        "div.panes",
        {},
        panes.map((pane) => pane.element),
      ),
      h(
        "div.transport",
        {},
        h("div.timeline", {}, h("div.track", {}, this.#marks, this.#timeline), this.#counter),
        h("button.repeats", { onclick: lastTurn }, "Last turn"),
        h("button.repeats", { onclick: back }, "Back"),
        this.#play,
        h("button.repeats", { onclick: on }, "Step"),
        h("button.repeats", { onclick: nextTurn }, "Next turn"),
        panes.length > 1 && this.#partingButton(),
      ),
    );
    this.#markCostlyMoves();
  }

  /** The moves at which the chosen seat has a choice, in either game. */
  get #turns() {
    return this.#panes
      .flatMap(({ replay }) => replay.choices[this.#seat.value] ?? [])
      .sort((a, b) => a - b);
  }

  /** A row of marks for each game. They follow later, as each takes the expert's opinion. */
  #markCostlyMoves() {
    const row = ({ path, replay }) => {
      const mark = (move) => {
        const ariaLabel = `Costly move ${move + 1}, by ${replay.players[this.#seat.value]}`;
        const button = h("button", {
          onclick: () => this.#jumpTo(move),
          ariaLabel,
          title: ariaLabel,
        });
        return setVariables(button, { share: move / this.#last });
      };
      const element = h("div");
      getQuietly(`${path}/costly`, { seat: this.#seat.value }).then((moves) =>
        fill(element, moves?.map(mark)),
      );
      return element;
    };
    fill(this.#marks, this.#panes.map(row));
  }

  get #last() {
    return Number(this.#timeline.max);
  }

  async goTo(move) {
    this.#move = Math.max(0, Math.min(move, this.#last));
    this.#timeline.value = this.#move;
    this.#counter.value = `${this.#move} of ${this.#last}`;
    const view = { seat: this.#seat.value, hidden: this.#hidden.checked };
    await Promise.all(this.#panes.map((pane) => pane.show(this.#move, view)));
  }

  /** The address notes the move, but only once it rests, as a browser limits such changes. */
  #pause() {
    this.#playing = null;
    this.#play.textContent = "Play";
    clearTimeout(this.#addressTimer);
    if (this.#signal.aborted) return;
    const keep = () =>
      history.replaceState(null, "", `${location.hash.split("?")[0]}?move=${this.#move}`);
    this.#addressTimer = setTimeout(keep, 200);
  }

  #jumpTo(move) {
    this.#pause();
    return this.goTo(move);
  }

  async #playOrPause() {
    if (this.#playing) return this.#pause();
    const loop = Symbol("playing");
    this.#playing = loop;
    this.#play.textContent = "Pause";
    try {
      let move = this.#move < this.#last ? this.#move + 1 : 0;
      for (; this.#playing === loop && move <= this.#last; move++) {
        await this.goTo(move);
        await new Promise((resolve) => setTimeout(resolve, MOVE_MS));
      }
    } finally {
      if (this.#playing === loop) this.#pause();
    }
  }

  #partingButton() {
    const [ours, theirs] = this.#panes.map(({ replay }) => replay.actions);
    const parting = ours.findIndex(
      (action, move) => move < theirs.length && action !== theirs[move],
    );
    const name = parting < 0 ? "They never part" : "Where they part";
    return h("button", { onclick: () => this.#jumpTo(parting), disabled: parting < 0 }, name);
  }
}
