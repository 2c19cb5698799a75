// What a person at the table is asked, with a control for each choice that the server offers.

import { Board } from "../parts/board.js";
import { fill, h } from "../parts/dom.js";
import { capitalised } from "../parts/words.js";

/** `answer` takes a list of actions. */
export function questionPanel({ question, players }, answer) {
  const { text, count } = question;
  // In the order of the tally, whoever is asked.
  const choices = [...question.choices].sort((a, b) => (a.seat ?? -1) - (b.seat ?? -1));
  const nameOf = (choice) => h("bdi", {}, players[choice.seat].name);
  let controls;
  if (choices[0].slot !== null) {
    controls = slots(players[question.seat].hand, choices, answer);
  } else if (count > 1 && choices.length > 1) {
    controls = split(choices, count, nameOf, answer);
  } else {
    const button = (choice) => {
      const onclick = () => answer(Array(count).fill(choice.action));
      if (choice.seat === null) return h("button.plain", { onclick }, capitalised(choice.name));
      return h(
        "button",
        { onclick, ariaLabel: count > 1 ? null : capitalised(choice.name) },
        nameOf(choice),
      );
    };
    controls = h("div.choices", {}, choices.map(button));
  }
  return [h("h2.prompt", { tabIndex: -1 }, text), controls];
}

function slots(hand, choices, answer) {
  const choiceAt = (slot) => choices.find((choice) => choice.slot === slot);
  const board = new Board((slot) => answer([choiceAt(slot).action])).show(hand);
  for (const { place } of hand.cards) {
    const button = board.elementAt(place);
    button.disabled = !choiceAt(place);
    button.ariaLabel = `Show slot ${place + 1}`;
    button.classList.toggle("spent", button.disabled);
  }
  return h("div.felt", {}, board.element);
}

/** A tap on a name is one sip. Nothing is sent until they add up. */
function split(choices, count, nameOf, answer) {
  let given = [];
  const give = (more) => {
    given = more;
    update();
  };
  const shares = choices.map(() => h("b.share"));
  const buttons = choices.map((choice, i) =>
    h(
      "button.repeats",
      { onclick: () => give([...given, choice]) },
      nameOf(choice),
      " ",
      shares[i],
    ),
  );
  const status = h("p", { role: "status" });
  const clear = h("button", { onclick: () => give([]) }, "Clear");
  const fillUp = () => give([...given, ...Array(count - given.length).fill(given.at(-1))]);
  const rest = h("button", { onclick: fillUp });
  const send = h(
    "button.primary",
    { onclick: () => answer(given.map(({ action }) => action)) },
    "Hand out",
  );

  function update() {
    const left = count - given.length;
    choices.forEach((choice, i) => {
      shares[i].textContent = given.filter((each) => each === choice).length || "";
      buttons[i].disabled = left === 0;
    });
    status.textContent = left ? `Tap a name for each: ${left} of ${count} left.` : "That adds up.";
    fill(rest, "Rest to ", given.length > 0 && nameOf(given.at(-1))).hidden =
      !left || !given.length;
    clear.disabled = given.length === 0;
    send.disabled = left > 0;
    if (left === 0) send.focus();
  }
  update();
  return [h("div.choices", {}, buttons), status, h("div.row", {}, send, clear, rest)];
}
