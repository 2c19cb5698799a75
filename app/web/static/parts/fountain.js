// After a win, a whole suit leaps off the table, and then the other three.

import { lessMotion } from "./board.js";
import { cardPicture } from "./card.js";
import { h } from "./dom.js";

const RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];
const FLIGHT_MS = 1500;
const BETWEEN_CARDS_MS = 35;
const STEPS = 12;

export function fountain(source) {
  if (lessMotion.matches) return;
  const { left, width, bottom } = source.getBoundingClientRect();
  const deck = [..."♠♥♣♦"].flatMap((suit) => RANKS.map((rank) => ({ rank, suit })));
  const layer = document.body.appendChild(h("div.fountain", { ariaHidden: "true" }));
  const flights = deck.map((card, index) => {
    const [reach, height] = [
      Math.sin(index * 2.4) * innerWidth * 0.6,
      bottom * (0.6 + 0.3 * Math.random()),
    ];
    const frame = (_, step) => {
      const time = step / STEPS;
      const y = bottom - 4 * height * time * (1 - time) + time ** 4 * innerHeight - 60;
      return {
        translate: `${left + width / 2 + reach * time - 28}px ${y}px`,
        rotate: `${reach * time}deg`,
        opacity: 1,
      };
    };
    const element = layer.appendChild(h("div.card", {}, cardPicture(card)));
    const timing = { duration: FLIGHT_MS, delay: index * BETWEEN_CARDS_MS };
    return element.animate(Array.from({ length: STEPS + 1 }, frame), timing).finished;
  });
  Promise.all(flights).then(() => layer.remove());
}
