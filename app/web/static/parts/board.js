// Cards on the felt. Each keeps its element from one position to the next, so that it can slide.

import { cardName, cardPicture } from "./card.js";
import { fill, h, setVariables } from "./dom.js";

const MOVE_MS = 260;
const ON_TOP = 200;
export const lessMotion = matchMedia("(prefers-reduced-motion: reduce)");

export class Board {
  #shown = new Map(); // by place: { card, element }
  #labels = h("div");
  #surface = h("div.board", {}, this.#labels);
  #onPick;
  element = h("div.board-frame", {}, this.#surface);

  /** With `onPick`, the cards are buttons. */
  constructor(onPick) {
    this.#onPick = onPick;
  }

  show({ size, cards, labels }) {
    position(this.#surface, size, "columns", "rows");
    const before = this.#shown;
    this.#shown = new Map();
    cards.forEach((card, depth) => {
      const element = this.#draw(card, before.get(card.place));
      setVariables(element, { depth: depth + 1 });
      this.#shown.set(card.place, { card, element });
    });
    for (const [key, { card, element }] of before) {
      if (!this.#shown.has(key)) this.#takeAway(card, element);
    }
    const label = ({ text, at, is_strong }) =>
      position(h(is_strong ? "b.label" : "span.label", {}, text), at, "x", "y");
    fill(this.#labels, labels.map(label));
    return this;
  }

  get cards() {
    return [...this.#shown.values()].map(({ card }) => card);
  }

  elementAt(place) {
    return this.#shown.get(place)?.element;
  }

  /** Gives these cards a class, and takes it from the others. */
  mark(className, places) {
    for (const [place, { element }] of this.#shown) {
      element.classList.toggle(className, places.includes(place));
    }
    return this;
  }

  #draw(card, earlier) {
    const element = earlier?.element ?? this.#surface.appendChild(this.#newElement(card));
    if (!earlier || cardName(card) !== cardName(earlier.card)) {
      fill(element, cardPicture(card));
      if (earlier) animate(element.firstChild, { scale: ["0 1", "1 1"] });
    }
    // A card on its way lets a tap through, to the next card of the stock that it is leaving.
    if (earlier && !isSamePosition(card, earlier.card))
      animate(element, { zIndex: [ON_TOP, ON_TOP], pointerEvents: ["none", "none"] });
    element.ariaLabel = [cardName(card), card.where].filter(Boolean).join(", ");
    element.classList.toggle("covered", Boolean(card.is_covered));
    return position(element, card.at, "x", "y");
  }

  #newElement({ place }) {
    if (!this.#onPick || place === null) return h("div.card", { role: "img" });
    return h("button.card", { onclick: () => this.#onPick(place) });
  }

  /** The top of a pile stays until the next card has landed on it. Any other card floats off. */
  async #takeAway(card, element) {
    const landing = this.cards.find((other) => isSamePosition(card, other));
    const isBuried = landing && this.elementAt(landing.place).getAnimations().length > 0;
    element.inert = true;
    element.className = "card";
    setVariables(element, { depth: isBuried ? 0 : ON_TOP });
    await animate(
      element,
      isBuried ? {} : { opacity: 0, transform: "translateY(-40%) scale(1.15)" },
    ).finished;
    element.remove();
  }
}

function isSamePosition(card, other) {
  return String(card.at.wide) === String(other.at.wide);
}

/** The style sheet chooses between the two, by the width that there is. */
function position(element, { wide, narrow }, across, down) {
  return setVariables(element, {
    [`wide-${across}`]: wide[0],
    [`wide-${down}`]: wide[1],
    [`narrow-${across}`]: narrow[0],
    [`narrow-${down}`]: narrow[1],
  });
}

export function animate(element, keyframes) {
  return element.animate(keyframes, { duration: lessMotion.matches ? 0 : MOVE_MS, easing: "ease" });
}
