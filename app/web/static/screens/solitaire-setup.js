import { get, post } from "../parts/api.js";
import { h } from "../parts/dom.js";
import { checkbox, dealBox, field, form, GamePicker, tick } from "../parts/forms.js";
import { recall, remember } from "../parts/remembered.js";
import { unfinishedGames } from "../parts/unfinished.js";

export default async function solitaireSetup() {
  const [menu, unfinished] = await Promise.all([get("menu"), unfinishedGames(true)]);
  const last = recall("solitaire", { game: "tripeaks", winnable: true });
  const picker = new GamePicker(
    menu.filter((entry) => entry.is_solitaire),
    { first: last.game },
  );
  const [deal, winnable] = [dealBox(), checkbox(last.winnable)];
  deal.oninput = () => {
    winnable.disabled = deal.value.trim() !== "";
  };

  const start = async () => {
    const choice = { ...picker.choice, deal: deal.value, winnable: winnable.checked };
    const { name } = await post("games", choice);
    remember("solitaire", { game: choice.game, winnable: choice.winnable });
    return `#/game/${name}`;
  };
  const setup = form(
    "Deal",
    start,
    h("h1", {}, "Play a solitaire"),
    picker.element,
    h("div.fields", {}, field("Deal number", deal), tick("Only deals that can be won", winnable)),
    picker.rulesElement,
  );
  return h("div.page", {}, setup, unfinished);
}
