// What the table is asked, with a control for each choice that the server offers.

import { Board } from "../parts/board.js";
import { fill, h } from "../parts/dom.js";
import { nameTags } from "../parts/tabletop.js";
import { newQuestion } from "../parts/taps.js";
import { capitalised } from "../parts/words.js";

const prompt = (text) => h("h2.prompt", { tabIndex: -1 }, text);

/** For one person. `answer` takes a list of actions. */
export function questionPanel({ question, players }, answer) {
  const { text, count } = question;
  // In the order of the tally, whoever is asked.
  const choices = [...question.choices].sort((a, b) => (a.seat ?? -1) - (b.seat ?? -1));
  if (choices[0].slot !== null) {
    return [prompt(text), slots(players[question.seat].hand, choices, answer)];
  }
  const nameOf = nameTags(players);
  const panel = h("div.stack");
  const button = ({ seat, name, action }) => {
    const onclick = () => answer(Array(count).fill(action));
    if (seat === null) return h("button", { onclick }, capitalised(name));
    return h("button", { onclick, ariaLabel: `Give to ${players[seat].name}` }, nameOf(seat));
  };
  const startSplitting = () => fill(panel, newQuestion(split(choices, count, nameOf, answer)));
  const splitButton = h("button.plain", { onclick: startSplitting }, "Split");
  const canSplit = count > 1 && choices.length > 1;
  return [
    prompt(text),
    fill(panel, h("div.choices", {}, choices.map(button), canSplit && splitButton)),
  ];
}

/**
 * For everyone. People tap their names in any order, and the first by seat is asked against whom.
 * The names stay where they are meanwhile, so that nobody's finger lands on another button.
 */
export function floorPanel({ floor, players, people }, claimers, claim, goOn) {
  const nameOf = nameTags(players);
  const questions = floor.questions.filter(({ seat }) => people.includes(seat));
  const against = h("div.against");
  let asked;
  const update = () => {
    const first = questions.find(({ seat }) => claimers.has(seat));
    if (first !== asked) fill(against, first && newQuestion(prompt(first.text), targets(first)));
    asked = first;
    goOn.disabled = Boolean(first);
  };
  const targets = ({ seat: claimer, choices }) => {
    const button = ({ seat, action }) => {
      const ariaLabel = `Claim against ${players[seat].name}`;
      return h("button", { onclick: () => claim(claimer, action), ariaLabel }, nameOf(seat));
    };
    return h("div.choices", {}, choices.map(button));
  };
  const nameButton = (seat) => {
    const onclick = ({ currentTarget }) => {
      if (!claimers.delete(seat)) claimers.add(seat);
      currentTarget.ariaPressed = claimers.has(seat);
      update();
    };
    const disabled = !questions.some((question) => question.seat === seat);
    const ariaLabel = `${players[seat].name} claims`;
    return h(
      "button.plain",
      { onclick, disabled, ariaLabel, ariaPressed: claimers.has(seat) },
      nameOf(seat),
    );
  };
  if (people.length === 1)
    return [prompt("Claim it against someone, or go on."), targets(questions[0])];
  update();
  return [against, prompt(floor.text), h("div.choices", {}, people.map(nameButton))];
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
      nameOf(choice.seat),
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
    fill(rest, "Rest to ", given.length > 0 && nameOf(given.at(-1).seat)).hidden =
      !left || !given.length;
    clear.disabled = given.length === 0;
    send.disabled = left > 0;
    if (left === 0) send.focus();
  }
  update();
  return [h("div.choices", {}, buttons), status, h("div.row", {}, send, clear, rest)];
}
