import { get, post, upload } from "../parts/api.js";
import { h } from "../parts/dom.js";
import { agentChoice, dealBox, field, form, GamePicker, setChoices } from "../parts/forms.js";
import { recall, remember } from "../parts/remembered.js";

export default async function watchSetup() {
  const [menu, files] = await Promise.all([get("menu"), get("replays")]);
  const panels = [agentsForm(menu), replayFiles(files)];
  return h("div.page", {}, files.given.length > 0 ? panels.reverse() : panels);
}

function agentsForm(menu) {
  const last = recall("watch", {
    game: "tripeaks",
    agents: ["best", "tips"],
    against: "tips",
    deal: "",
  });
  const remembered = [last.agents[0], last.agents[1] ?? "", last.against];
  const [first, second, against] = remembered.map((name) => setChoices(h("select"), [name]));
  const againstField = field("In the other seats", against);
  const onChange = ({ agents, is_solitaire: isSolitaire }) => {
    const choices = agents.map(agentChoice);
    setChoices(first, choices, first.value, "best", "cfr");
    setChoices(second, [["", "Nobody"], ...choices], second.value, "tips");
    setChoices(against, choices, against.value, "tips");
    againstField.hidden = isSolitaire;
  };
  const picker = new GamePicker(menu, { last, onChange });
  const deal = Object.assign(dealBox(), { value: last.deal });

  const start = async () => {
    const agents = [first.value, second.value].filter(Boolean);
    const choice = { ...picker.choice, agents, against: against.value, deal: deal.value };
    const { name } = await post("replays/watched", choice);
    remember("watch", choice);
    return `#/replay/watched/${name}/${agents.length > 1 ? "1-2" : "1"}`;
  };
  return form(
    "Watch",
    start,
    h("h1", {}, "Watch an agent"),
    picker.element,
    h(
      "div.fields",
      {},
      field("Agent", first),
      field("Beside it", second),
      againstField,
      field("Deal number", deal),
    ),
    picker.rulesElement,
  );
}

function replayFiles({ given, played }) {
  const onchange = async ({ target }) => {
    const [file] = target.files;
    target.value = "";
    const { name } = await upload("replays/opened", file);
    location.hash = `#/file/opened/${name}`;
  };
  const givenFile = ({ name, title }) =>
    h("li", {}, h("a", { href: `#/file/given/${name}` }, title));
  const playedGame = ({ name, title, result }) =>
    h("li", {}, h("a", { href: `#/replay/played/${name}/1` }, title, h("small", {}, result)));
  return h(
    "section.panel",
    {},
    h("h2", {}, "Watch a replay"),
    field("Open a file of replays", h("input", { type: "file", onchange })),
    given.length > 0 && [
      h("h3", {}, "From the command line"),
      h("ul.list", {}, given.map(givenFile)),
    ],
    played.length > 0 && [h("h3", {}, "Played here"), h("ul.list", {}, played.map(playedGame))],
  );
}
