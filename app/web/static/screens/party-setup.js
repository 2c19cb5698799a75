import { get, post } from "../parts/api.js";
import { fill, h } from "../parts/dom.js";
import { agentChoice, form, GamePicker, setChoices } from "../parts/forms.js";
import { recall, remember } from "../parts/remembered.js";
import { unfinishedGames } from "../parts/unfinished.js";

const FIRST_PLAYERS = [{ name: "" }, { name: "" }];

export default async function partySetup() {
  const [menu, unfinished] = await Promise.all([get("menu"), unfinishedGames(false)]);
  const games = menu.filter((entry) => !entry.is_solitaire && entry.options.length > 0);
  const last = recall("party", { game: "drinking-quick", players: FIRST_PLAYERS });
  const sizes = games[0].options
    .find(({ name }) => name === "players")
    .values.map(([size]) => Number(size));
  const seats = new Seats(last.players, Math.min(...sizes), Math.max(...sizes));
  const picker = new GamePicker(games, {
    label: "Mode",
    last,
    without: ["players"],
    onChange: ({ agents }) => seats.offer(agents),
  });

  const start = async () => {
    const { game, rules } = picker.choice;
    const { players } = seats;
    const { name } = await post("games", {
      game,
      players,
      rules: { ...rules, players: `${players.length}` },
    });
    remember("party", { game, rules, players: seats.typed });
    return `#/game/${name}`;
  };
  const setup = form(
    "Deal",
    start,
    h("h1", {}, "The Pyramid drinking game"),
    h(
      "p.quiet",
      {},
      "Lay the phone where everyone can reach it. To play for points, see the house rules.",
    ),
    seats.element,
    picker.element,
    picker.rulesElement,
  );
  return h("div.page", {}, setup, unfinished);
}

class Seats {
  #seats; // each { name, agent }, as controls
  #agents = [];
  #limits;
  element = h("div.stack");

  constructor(players, fewest, most) {
    this.#seats = players.map(newSeat);
    this.#limits = { fewest, most };
  }

  get typed() {
    return this.#seats.map(({ name, agent }) => ({
      name: name.value.trim(),
      agent: agent.value || null,
    }));
  }

  /** A seat with no name takes the one that its box suggests. */
  get players() {
    return this.typed.map(({ name, agent }, i) => ({
      name: name || this.#seats[i].name.placeholder,
      agent,
    }));
  }

  offer(agents) {
    this.#agents = agents;
    this.#draw();
  }

  #draw() {
    const add = () => {
      this.#seats.push(newSeat({ name: "" }));
      this.#draw();
      this.#seats.at(-1).name.focus();
    };
    const disabled = this.#seats.length >= this.#limits.most;
    fill(
      this.element,
      this.#seats.map((seat, index) => this.#row(seat, index + 1)),
      h("button", { type: "button", onclick: add, disabled }, "Add a player"),
    );
  }

  #row(seat, number) {
    const { name, agent } = seat;
    const choices = [["", "A person"], ...this.#agents.map(agentChoice)];
    setChoices(agent, choices, agent.value, "tips");
    name.placeholder = `Player ${number}`;
    name.ariaLabel = `Name of player ${number}`;
    agent.ariaLabel = `Who plays as player ${number}`;
    const onclick = () => {
      this.#seats = this.#seats.filter((other) => other !== seat);
      this.#draw();
    };
    const disabled = this.#seats.length <= this.#limits.fewest;
    const ariaLabel = `Remove player ${number}`;
    return h(
      "div.seat",
      {},
      name,
      agent,
      h("button", { type: "button", onclick, disabled, ariaLabel }, "✕"),
    );
  }
}

function newSeat({ name, agent }) {
  return {
    name: h("input", { value: name, maxLength: 60, autocomplete: "off" }),
    agent: setChoices(h("select"), [agent ?? ""]),
  };
}
