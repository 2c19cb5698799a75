// Talking to the server, which knows every rule. The page only shows what it is sent.

import { showProgress } from "./notices.js";

const PATIENCE_MS = 400;
const UNREACHABLE = "The server does not answer. Your games are saved: start pyragym web again.";
const TOO_LARGE = "That is too large. A long file of replays can be named on the command line.";

export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.isAgainstTheRules = status === 400;
    this.isStale = status === 409;
  }
}

let signal;

/** A browser has few connections for all its tabs, so a screen that is left gives up its own. */
export function abandonQuestionsOn(leaving) {
  signal = leaving;
}

/** It never settles if its screen is left, since nobody is there to be told. */
export function get(path, query = {}) {
  const answer = request(`${path}?${new URLSearchParams(query)}`, { signal });
  return answer.catch((error) => (error.name === "AbortError" ? new Promise(() => {}) : answer));
}

/** For what nobody is waiting for. */
export function getQuietly(path, query) {
  return fetch(`api/${path}?${new URLSearchParams(query)}`, { signal }).then(
    (response) => (response.ok ? response.json() : null),
    () => null,
  );
}

export function post(path, content = {}) {
  const headers = { "Content-Type": "application/json" };
  return request(path, { method: "POST", headers, body: JSON.stringify(content) });
}

export const upload = (path, file) => request(path, { method: "POST", body: file });

let waiting = 0;
let statusTimer;

async function request(path, options) {
  if (waiting++ === 0) statusTimer = setInterval(explainTheWait, PATIENCE_MS);
  try {
    const response = await fetch(`api/${path}`, options).catch((error) => {
      throw error.name === "AbortError" ? error : new Refusal(UNREACHABLE);
    });
    if (response.ok) return await response.json();
    const content = await response.json().catch(() => ({}));
    const reason = response.status === 413 ? TOO_LARGE : `the server answered ${response.status}`;
    throw new Refusal(content.error ?? reason, response.status);
  } finally {
    if (--waiting === 0) {
      clearInterval(statusTimer);
      showProgress("");
    }
  }
}

async function explainTheWait() {
  const status = await fetch("api/status").then(
    (response) => response.json(),
    () => ({}),
  );
  if (waiting === 0) return;
  showProgress(status.is_compiling ? "Compiling for first use. Next time is quick." : "Thinking…");
}
