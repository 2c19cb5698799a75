import { get } from "../parts/api.js";
import { h, table } from "../parts/dom.js";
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
        "you gave up is a loss. Left out, for a hint, an undo or a deal that you had seen: " +
        `${counted(leftOut, "game")}.`,
    ),
  );
}

function gameRecord({ title, deals, own, rivals }) {
  const withInterval = ({ mean, low, high }, show) => [
    `${show(mean)} `,
    h("small", {}, `(${show(low)} to ${show(high)})`),
  ];
  const rows = rivals.map(({ name, rate, lead }) => [
    name,
    percent(rate),
    withInterval(lead, (share) => signed(100 * share)),
  ]);
  return [
    h("h2", {}, `${title}: ${counted(deals, "deal")}`),
    table(
      ["Player", "Wins", "Your lead, in points"],
      [["You", withInterval(own, percent), ""], ...rows],
    ),
  ];
}
