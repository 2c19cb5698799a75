// Labelled controls, and the part of a form that chooses a game and its rules.

import { fill, h, svg } from "./dom.js";
import { clearTrouble } from "./notices.js";

export const field = (label, control) => h("label.field", {}, h("span", {}, label), control);

export const tick = (label, box) => h("label.tick", {}, box, h("span", {}, label));

export const checkbox = (checked) => h("input", { type: "checkbox", checked });

export const select = (choices, chosen) => setChoices(h("select"), choices, chosen);

/** A choice is a value, or [value, text]. The first of `wanted` that is among them is chosen. */
export function setChoices(control, choices, ...wanted) {
  const pairs = choices.map((choice) => (Array.isArray(choice) ? choice : [choice, choice]));
  const options = pairs.map(([value, text]) => h("option", { value }, text));
  const chosen = wanted.find((value) => options.some((option) => option.value === value));
  fill(control, options).value = chosen ?? options[0].value;
  return control;
}

/** An agent of the menu, as a choice with a line about it. */
export const agentChoice = ([name, about]) => [name, `${name}: ${about}`];

export const dealBox = () => h("input", { placeholder: "Any", autocomplete: "off", maxLength: 40 });

/** `submit` resolves to the address of the next screen. A refusal leaves the form as it is. */
export function form(buttonName, submit, ...children) {
  const button = h("button.primary.large", {}, buttonName);
  const onsubmit = async (event) => {
    event.preventDefault();
    clearTrouble();
    button.disabled = true;
    try {
      location.hash = await submit();
    } finally {
      button.disabled = false;
    }
  };
  return h("form.panel", { onsubmit }, children, button);
}

/** A small picture of a layout, from the column and row of each card. */
export function outlinePicture(outline) {
  const [xs, ys] = [outline.map(([column]) => column * 3), outline.map(([, row]) => row * 4)];
  const [left, right, bottom] = [Math.min(...xs), Math.max(...xs) + 6, Math.max(...ys) + 8];
  const cards = xs.map((x, i) => svg("rect", { x, y: ys[i], width: 5.6, height: 7.6, rx: 0.8 }));
  const viewBox = `${left} 0 ${right - left} ${bottom}`;
  return svg("svg", { class: "outline-picture", viewBox, "aria-hidden": true }, cards);
}

const EXAMPLE_LEVEL = "  ?     ?\n ? ?   ? ?\no o o o o o\nstock: 12";

export class GamePicker {
  #variant = h("select", { onchange: () => this.#showRules() });
  #drawing = h("textarea", { rows: 7, wrap: "off", spellcheck: false });
  #drawingField = field("Draw it: o is a face-up card, and ? a face-down one", this.#drawing);
  #ruleFields = h("div.fields");
  #rules = new Map(); // by name: { option, control }
  #games;
  #settings;

  /** `games` are entries of the menu, and `last` is a `choice` to start from. */
  constructor(games, { label = "Variant", last, without = [], onChange = () => {} }) {
    this.#games = games;
    this.#settings = { without, onChange };
    const start = games.find(({ game }) => game === last.game) ?? games[0];
    this.rulesElement = h("details", {}, h("summary", {}, "House rules"), this.#ruleFields);
    const tiles = this.#tiles(start.family);
    this.element = h("div.stack", {}, tiles, field(label, this.#variant), this.#drawingField);
    this.#showFamily(start.family, start.game);
    this.#drawing.value = last.drawing ?? EXAMPLE_LEVEL;
    for (const [name, text] of Object.entries(last.rules ?? {})) {
      const control = this.#rules.get(name)?.control;
      if (control) Object.assign(control, { value: text, checked: text === "true" });
    }
    this.rulesElement.open = Object.keys(this.choice.rules).length > 0;
  }

  get entry() {
    return this.#games.find(({ game }) => game === this.#variant.value);
  }

  /** As the server takes it, with only the rules that were changed. */
  get choice() {
    const rules = {};
    for (const [name, { option, control }] of this.#rules) {
      const text = String(control.type === "checkbox" ? control.checked : control.value);
      if (text !== String(option.value)) rules[name] = text;
    }
    return { game: this.entry.game, rules, drawing: this.#drawing.value };
  }

  #tiles(chosen) {
    const firsts = this.#games.filter((game, i) => game.family !== this.#games[i - 1]?.family);
    const tile = ({ family, outline }) => {
      const onchange = () => this.#showFamily(family);
      const radio = h("input", {
        type: "radio",
        name: "family",
        checked: family === chosen,
        onchange,
      });
      return h("label.tile", {}, outlinePicture(outline), h("span", {}, radio, family));
    };
    return firsts.length > 1 && h("fieldset.tiles", { ariaLabel: "Game" }, firsts.map(tile));
  }

  #showFamily(family, chosen) {
    const games = this.#games.filter((entry) => entry.family === family);
    setChoices(
      this.#variant,
      games.map(({ game, title }) => [game, title]),
      chosen,
    );
    this.#showRules();
  }

  #showRules() {
    const { entry } = this;
    const options = entry.options.filter(({ name }) => !this.#settings.without.includes(name));
    this.#drawingField.hidden = !entry.needs_drawing;
    this.rulesElement.hidden = options.length === 0;
    this.#rules = new Map(options.map((option) => [option.name, this.#rule(option)]));
    const labelled = ({ option, control }) =>
      (control.type === "checkbox" ? tick : field)(option.label, control);
    fill(this.#ruleFields, [...this.#rules.values()].map(labelled));
    this.#settings.onChange(entry);
  }

  /** A rule that was changed stays so, if the next game has it too. */
  #rule(option) {
    const earlier = this.#rules.get(option.name);
    const isSame = earlier?.option.value === option.value;
    return { option, control: isSame ? earlier.control : ruleControl(option) };
  }
}

function ruleControl({ value, values }) {
  if (typeof value === "boolean") return checkbox(value);
  if (values.some(([each]) => each === String(value))) return select(values, String(value));
  return h("input", { value, required: true, autocomplete: "off" });
}
