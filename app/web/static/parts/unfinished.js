// The list of games that can be taken up again.

import { get, post } from "./api.js";
import { h } from "./dom.js";
import { dialog } from "./notices.js";

export async function confirmGivingUp() {
  const warning = h("p", {}, "It stays saved, but cannot be played on.");
  return (await dialog("Give this game up?", warning, "Keep it", "Give up")) === "Give up";
}

export async function unfinishedGames(areSolitaires) {
  const games = (await get("games")).filter((game) => game.is_solitaire === areSolitaires);
  const item = ({ name, title, house_rules: houseRules, revision }) => {
    const giveUp = async () => {
      if (!(await confirmGivingUp())) return;
      try {
        await post(`games/${name}/give-up`, { revision });
      } finally {
        section.replaceWith((await unfinishedGames(areSolitaires)) || "");
      }
    };
    return h(
      "li",
      {},
      h("a", { href: `#/game/${name}` }, title, houseRules && h("small", {}, houseRules)),
      h("button", { onclick: giveUp, ariaLabel: `Give up ${title}` }, "Give up"),
    );
  };
  const section = h(
    "section.panel",
    {},
    h("h2", {}, "Go on with"),
    h("ul.list", {}, games.map(item)),
  );
  return games.length > 0 && section;
}
