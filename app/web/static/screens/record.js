import { get } from "../parts/api.js";
import { h, table } from "../parts/dom.js";
import { heading } from "../parts/heading.js";
import { counted, percent, signed } from "../parts/words.js";

export default async function recordScreen() {
  const { games, left_out: leftOut } = await get("record");
  return h(
    "section.page.panel",
    {},
    h("h1", {}, "Your record"),
    games.length ? games.map(gameRecord) : h("p", {}, "Finish a solitaire unaided to start it."),
    h(
      "p.quiet",
      {},
      "The agents play the very deals that you played. Brackets are 95% intervals, and a game that " +
        "you gave up is a loss. An undo after the end changes nothing. Left out, for a hint, an undo or a deal that you had seen: " +
        `${counted(leftOut, "game")}.`,
    ),
  );
}

function gameRecord({ title, house_rules, deals, own, rivals }) {
  const withInterval = ({ mean, low, high }, show) => [
    `${show(mean)} `,
    h("small", {}, `(${show(low)} to ${show(high)})`),
  ];
  const rows = rivals.map(({ name, about, rate, lead }) => [
    [name, h("small.about", {}, about)],
    percent(rate),
    withInterval(lead, (share) => signed(100 * share)),
  ]);
  return [
    heading("h2", { title: `${title}: ${counted(deals, "deal")}`, house_rules }),
    table(
      ["Player", "Wins", "Your lead, in points"],
      [["You", withInterval(own, percent), ""], ...rows],
    ),
  ];
}
