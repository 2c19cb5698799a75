// The last choices on a form, which this browser keeps for next time.

export const recall = (key, fallback) => JSON.parse(localStorage.getItem(key)) ?? fallback;

export const remember = (key, value) => localStorage.setItem(key, JSON.stringify(value));
