// Numbers and phrases as the screens show them.

export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

export const percent = (share, digits = 0) => `${(100 * share).toFixed(digits)}%`;

export function signed(number, digits = 0) {
  const places = { minimumFractionDigits: digits, maximumFractionDigits: digits };
  return number.toLocaleString("en", { ...places, signDisplay: "exceptZero" });
}

/** The server words a refusal as a phrase. */
export const sentence = (text) => (/[.?!…]$/.test(text) ? text : `${capitalised(text)}.`);

const LONGEST_LABEL = 10;

/** Names for narrow places. Of two long ones that begin alike, each keeps the part that differs. */
export function shortNames(names) {
  const spelled = names.map((name) =>
    Array.from(new Intl.Segmenter().segment(name), (s) => s.segment),
  );
  return spelled.map((own) => {
    if (own.length <= LONGEST_LABEL) return own.join("");
    const sharedWith = (other) => own.findIndex((letter, i) => letter !== other[i]);
    const shared = Math.max(...spelled.map(sharedWith));
    if (shared < LONGEST_LABEL - 1) return `${own.slice(0, LONGEST_LABEL - 1).join("")}…`;
    const from = Math.min(shared, own.length - 5);
    return `${own.slice(0, 3).join("")}…${own.slice(from, from + 5).join("")}`;
  });
}
