import { get, post } from "../parts/api.js";
import { h } from "../parts/dom.js";
import { outlinePicture } from "../parts/forms.js";
import { stars } from "../parts/stars.js";

/** Goes on with the game that is under way on a rung, or else deals one. */
export async function climb(level) {
  const rung = (await get("ladder")).find(({ game }) => game === level);
  const name = rung.under_way ?? (await post("games", { game: level, winnable: true })).name;
  location.hash = `#/game/${name}`;
}

export default async function ladderScreen() {
  const rungs = await get("ladder");
  const next = rungs.find((rung) => rung.stars === 0);
  const earned = rungs.reduce((total, rung) => total + rung.stars, 0);

  const item = (rung, index) => {
    const onclick = () => climb(rung.game);
    const mark = rung.under_way ? "under way" : rung === next && "next";
    const name = h("b", {}, `${index + 1}. ${rung.title}`);
    const heading = h("span", {}, name, mark && [" ", h("mark", {}, mark)]);
    const words = h("span.words", {}, heading, h("small", {}, rung.description));
    return h(
      "li",
      {},
      h("button.rung", { onclick }, outlinePicture(rung.outline), words, stars(rung.stars)),
    );
  };
  return h(
    "section.page.panel",
    {},
    h("h1", {}, `The ladder: ${earned} of ${3 * rungs.length} stars`),
    h(
      "p.quiet",
      {},
      "From the easiest level to the hardest, each on a deal that can be won. A win earns one star, " +
        "two without a hint, and three at the first try of a deal, without a hint or an undo.",
    ),
    h("ol.ladder", {}, rungs.map(item)),
  );
}
