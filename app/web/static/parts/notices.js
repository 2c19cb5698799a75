// What appears over any screen: that the server is busy, that something went wrong, and dialogs.

import { h } from "./dom.js";
import { sentence } from "./words.js";

const TROUBLE_MS = 8000;

let troubleTimer;

export function showProgress(text) {
  document.querySelector("#progress").textContent = text;
}

export function showTrouble(text) {
  document.querySelector("#trouble").textContent = sentence(text);
  clearTimeout(troubleTimer);
  troubleTimer = setTimeout(clearTrouble, TROUBLE_MS);
}

export function clearTrouble() {
  document.querySelector("#trouble").textContent = "";
}

/** Resolves to the name of the button that closed it, or to "" after Escape. */
export function dialog(title, content, ...buttonNames) {
  const buttons = buttonNames.map((name) => h("button", { value: name }, name));
  buttons.at(-1).classList.add("primary");
  const heading = h("h2", { tabIndex: -1, autofocus: true }, title);
  const form = h("form.row", { method: "dialog" }, buttons);
  const element = h("dialog", { ariaLabel: title }, heading, h("div.stack", {}, content), form);
  document.body.append(element);
  element.showModal();
  return new Promise((resolve) => {
    element.onclose = () => {
      element.remove();
      resolve(element.returnValue);
    };
  });
}
