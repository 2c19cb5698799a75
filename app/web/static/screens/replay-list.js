// The games of one file.

import { get } from "../parts/api.js";
import { h } from "../parts/dom.js";
import { sentence } from "../parts/words.js";

export default async function replayList({ parts: [shelf, name] }) {
  const item = ({ number, title, house_rules: houseRules, result, beside, fault }) => {
    if (fault) return h("li", {}, h("span", {}, `${number}. ${sentence(fault)}`));
    const href = `#/replay/${shelf}/${name}/${number}`;
    return h(
      "li",
      {},
      h("a", { href }, `${number}. ${title}`, h("small", {}, `${result}. ${houseRules}`)),
      beside.map(([twin, player]) =>
        h("a.button", { href: `${href}-${twin}` }, "Beside ", h("bdi", {}, player)),
      ),
    );
  };
  const list = h("ul.list");
  const more = h("button", { onclick: () => showMore() }, "More games");
  const showMore = async () => {
    more.hidden = true;
    const found = await get(`replays/${shelf}/${name}`, { skip: list.children.length });
    list.append(...found.games.map(item));
    more.hidden = !found.has_more;
  };
  await showMore();
  return h("section.page.panel", {}, h("h1", {}, "The games of this file"), list, more);
}
