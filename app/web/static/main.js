// The address says which screen is shown, so a reload or a bookmark comes back to it.

import { abandonQuestionsOn } from "./parts/api.js";
import { h } from "./parts/dom.js";
import { clearTrouble, showTrouble } from "./parts/notices.js";
import { ignoreDoubleTaps } from "./parts/taps.js";
import { sentence } from "./parts/words.js";

// The module of each screen is loaded when it is first shown. Its default export takes the rest of
// the address, and a signal that aborts when the screen is left.
const SCREENS = new Map([
  ["", "solitaire-setup"],
  ["ladder", "ladder"],
  ["party", "party-setup"],
  ["watch", "watch-setup"],
  ["record", "record"],
  ["game", "game"],
  ["file", "replay-list"],
  ["replay", "watch"],
]);

let leaving = new AbortController();

async function showScreen() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  abandonQuestionsOn(signal);
  const [path, query] = location.hash.slice(2).split("?");
  const [section, ...parts] = path.split("/");
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#/${section}` ? "page" : null;
  }
  clearTrouble();
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  const main = document.querySelector("main");
  main.inert = true; // until the next screen is ready
  const module = `./screens/${SCREENS.get(section) ?? SCREENS.get("")}.js`;
  const address = { parts: parts.map(encodeURIComponent), query: new URLSearchParams(query) };
  const content = await import(module)
    .then(({ default: screen }) => screen({ ...address, signal }))
    .catch(failureScreen);
  if (!signal.aborted) {
    main.replaceChildren(content);
    main.inert = false;
    main.focus({ preventScroll: true });
    scrollTo(0, 0);
  }
}

function failureScreen(error) {
  return h(
    "section.panel",
    {},
    h("h1", {}, "That did not open"),
    h("p", {}, sentence(error.message)),
    h("button", { onclick: showScreen }, "Try again"),
  );
}

addEventListener("hashchange", showScreen);
addEventListener("unhandledrejection", (event) => showTrouble(event.reason.message));
ignoreDoubleTaps();
showScreen();
