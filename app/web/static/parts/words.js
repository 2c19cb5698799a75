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
