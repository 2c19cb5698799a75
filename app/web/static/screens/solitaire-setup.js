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
    { last },
  );
  const [deal, winnable] = [dealBox(), checkbox(last.winnable)];
  let wantsWinnable = last.winnable;
  winnable.onchange = () => {
    wantsWinnable = winnable.checked;
  };
  // Nobody has checked a deal that was asked for by its number.
  deal.oninput = () => {
    winnable.disabled = deal.value.trim() !== "";
    winnable.checked = wantsWinnable && !winnable.disabled;
  };

  const start = async () => {
    const { name } = await post("games", {
      ...picker.choice,
      deal: deal.value,
      winnable: winnable.checked,
    });
    remember("solitaire", { ...picker.choice, winnable: wantsWinnable });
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
