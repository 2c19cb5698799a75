// Drawing one card. Suits are paths, since a phone may draw their signs as emoji.

import { svg } from "./dom.js";

const SUITS = {
  "♣": {
    name: "clubs",
    path: "M12 1.5a5 5 0 1 0 .01 0ZM6.3 9.5a5 5 0 1 0 .01 0ZM17.7 9.5a5 5 0 1 0 .01 0ZM13 10h-2q0 9-3 13h8q-3-4-3-13Z",
  },
  "♦": { name: "diamonds", path: "M12 1Q16 7 21 12Q16 17 12 23Q8 17 3 12Q8 7 12 1Z" },
  "♥": {
    name: "hearts",
    path: "M12 22C5 16 1.5 12.5 1.5 8A5.5 5.5 0 0 1 12 5.7 5.5 5.5 0 0 1 22.5 8C22.5 12.5 19 16 12 22Z",
  },
  "♠": {
    name: "spades",
    path: "M12 1C6 7 2 10 2 14A4.8 4.8 0 0 0 10.8 16.6Q10.5 20.5 8 23H16Q13.5 20.5 13.2 16.6A4.8 4.8 0 0 0 22 14C22 10 18 7 12 1Z",
  },
};
const RANKS = { A: "ace", J: "jack", Q: "queen", K: "king" };

export function cardName(card) {
  if (!card.rank) return card.is_empty ? "no card" : "a face-down card";
  const name = `${RANKS[card.rank] ?? card.rank} of ${SUITS[card.suit].name}`;
  return card.is_face_down ? `${name}, face down` : name;
}

export function cardPicture(card) {
  const kind = card.is_empty ? "outline" : card.rank ? SUITS[card.suit].name : "back";
  return svg(
    "svg",
    {
      viewBox: "0 0 72 96",
      class: card.is_face_down ? `${kind} peeked` : kind,
      "aria-hidden": true,
    },
    svg("rect", { class: "paper", x: 0.5, y: 0.5, width: 71, height: 95, rx: 8 }),
    kind === "back" && back(),
    card.rank && face(card),
  );
}

/** Its rank and suit fill the half that other cards leave in sight. */
function face({ rank, suit, shows_lower_half: isLower }) {
  const pip = (size, x, y, scale) =>
    svg("path", {
      class: size,
      d: SUITS[suit].path,
      transform: `translate(${x} ${y}) scale(${scale})`,
    });
  const top = isLower ? 48 : 0;
  const squeezed = rank.length > 1 ? { textLength: 34, lengthAdjust: "spacingAndGlyphs" } : {};
  return [
    svg("text", { x: 23, y: top + 37, ...squeezed }, rank),
    pip("small", 41, top + 12, 1),
    pip("large", 16.8, isLower ? 8 : 50, 1.6),
  ];
}

function back() {
  const steps = [0, 1, 2].flatMap((row) =>
    Array.from({ length: row + 1 }, (_, column) => {
      const [x, y] = [36 + 14 * (column - row / 2), 11 + 12 * row];
      return `M${x} ${y}l7 12h-14ZM${x} ${96 - y}l7 -12h-14Z`;
    }),
  );
  return [
    svg("rect", { class: "inlay", x: 7, y: 6.5, width: 58, height: 83, rx: 4.5 }),
    svg("path", { class: "pattern", d: steps.join("") }),
  ];
}
