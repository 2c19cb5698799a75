// Dragging a card, with those that lie on it. The server decides whether it may go there.

import { animate } from "./board.js";

const LEAST_DRAG = 10; // pixels; anything less is a tap

/** Cards with the class "movable" can be picked up. `onDrop` gets the two places. */
export function allowDrags(board, onDrop) {
  board.element.addEventListener("pointerdown", (start) => {
    const element = start.target.closest(".card.movable");
    if (!element || !start.isPrimary || start.button !== 0) return;
    const card = board.cards.find(({ place }) => board.elementAt(place) === element);
    const held = withThoseOnIt(board, card).map(({ place }) => board.elementAt(place));
    const drag = new AbortController();
    const on = (type, handler) => element.addEventListener(type, handler, { signal: drag.signal });
    let isDragging = false;

    element.setPointerCapture(start.pointerId);
    on("pointermove", ({ clientX, clientY }) => {
      const [x, y] = [clientX - start.clientX, clientY - start.clientY];
      isDragging ||= Math.hypot(x, y) > LEAST_DRAG;
      for (const each of isDragging ? held : []) {
        each.classList.add("held");
        each.style.transform = `translate(${x}px, ${y}px)`;
      }
    });
    const letGo = async ({ type }) => {
      drag.abort();
      if (!isDragging) return;
      swallowTheClick();
      const target = type === "pointerup" ? mostCovered(board, element, held) : undefined;
      try {
        if (target && target.where !== card.where) await onDrop(card.place, target.place);
      } finally {
        held.forEach(putDown);
      }
    };
    on("pointerup", letGo);
    on("pointercancel", letGo);
  });
}

/** Of a pile that is fanned downwards. */
function withThoseOnIt(board, card) {
  const isOnIt = (other) => other.where === card.where && other.at.wide[1] > card.at.wide[1];
  const isFanned = card.where.startsWith("pile");
  return [card, ...(isFanned ? board.cards.filter(isOnIt) : [])];
}

/** A drop need not be exact: it is on the card that the held one overlaps most. */
function mostCovered(board, element, held) {
  const own = element.getBoundingClientRect();
  const overlap = ({ place }) => {
    const other = board.elementAt(place).getBoundingClientRect();
    const width = Math.min(own.right, other.right) - Math.max(own.left, other.left);
    const height = Math.min(own.bottom, other.bottom) - Math.max(own.top, other.top);
    return Math.max(width, 0) * Math.max(height, 0);
  };
  const others = board.cards.filter(({ place }) => !held.includes(board.elementAt(place)));
  return others.filter(overlap).sort((a, b) => overlap(b) - overlap(a))[0];
}

/** The browser follows a mouse's drag with a click, which would play the card once more. */
function swallowTheClick() {
  const swallow = (event) => event.stopImmediatePropagation();
  document.addEventListener("click", swallow, { capture: true });
  setTimeout(() => document.removeEventListener("click", swallow, { capture: true }));
}

async function putDown(element) {
  const { transform } = element.style;
  element.style.transform = "";
  await animate(element, { transform: [transform, "none"] }).finished;
  element.classList.remove("held");
}
