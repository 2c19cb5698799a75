"""Klondike beside the published figures, and an audit of `search`.

To repeat the audit: python benchmarks/results/klondike.py [PRESET [DEALS]]
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from depends import ROOT, of_play
from markup import estimate, prose, table
from measured import Result, figures, kept
from solitaires import clairvoyant, without_search

import pyragym
from pyragym.agents.klondike.countables import COUNTABLES
from pyragym.envs.notation.replays import read_replays
from pyragym.eval.statistics import Moments, win_rate

sys.path.append(str(ROOT / "tests"))
from support.klondike_model import is_won_in_the_model, with_hidden_cards_shuffled

DEALS, SOLVED_DEALS, PAPER_DEALS = 100_000, 2000, 20_000
SEARCH_DEALS = {"klondike": 5000, "klondike-draw1": 2000, "klondike-classic": 1000}
SHUFFLED_GAMES = 200


def audit(preset: str, deals: int) -> Result:
    """Play `search`, replay each game by the plain model, and shuffle what some games still hid."""
    agent, rng = pyragym.make_agent("search", preset), np.random.default_rng(0)
    pyragym.evaluate(preset, agent, 1, baseline=agent)  # compiles
    with tempfile.TemporaryDirectory() as folder:
        first, second, began = Path(folder, "first"), Path(folder, "second"), time.process_time()
        (row,) = pyragym.evaluate(preset, agent, deals, baseline=agent, record=first)["agents"]
        seconds, games = (time.process_time() - began) / deals, list(read_replays(first))
        turns = [rng.integers(len(game.moves)) for game in games[:SHUFFLED_GAMES]]
        decks = [with_hidden_cards_shuffled(*each, rng) for each in zip(games, turns, strict=False)]
        pyragym.evaluate(preset, agent, decks=decks, baseline=agent, record=second)
        others = list(read_replays(second))
    for game, other, turn in zip(games, others, turns, strict=False):
        assert game.moves[: turn + 1] == other.moves[: turn + 1], f"a leak in deal {game.deal}"
    assert sum(map(is_won_in_the_model, games)) == row["wins"], "the model disagrees"
    return figures(row) | {"seconds": seconds}


@kept(lambda preset, _deals: of_play(preset, "search"))
def audited_search(preset: str, deals: int) -> Result:
    return audit(preset, deals)


@kept(lambda _deals: of_play("klondike"))
def never_repeating(deals: int) -> Result:
    """The order of `greedy` as the paper has it: with a memory, and no limit on idle moves."""
    game, rng, wins = pyragym.make_game("klondike"), np.random.default_rng(0), 0

    def position(states: np.ndarray) -> tuple[int, ...]:
        state = states[0]
        waste = int(state["remaining"] >> 28) & ((1 << int(state["cursor"]) - 28) - 1)
        return state["remaining"], state["home"], waste, *sorted(state["runs"])

    for deal in range(deals):
        states = game.deal([deal])
        met = {position(states)}
        while states is not None and states[0]["legal"]:
            states["idle"] = 0
            rows, _, actions = COUNTABLES.features.describe(game.views(states))
            has = dict(zip(COUNTABLES.names, rows.T, strict=True))
            order = 8 * has["goes_home"] + 4 * has["turns_up"] + has["comes_back"]
            order += 2 * has["from_stock"] * (1 - has["goes_home"]) + rng.random(len(rows))
            afters = (game.after(states, action) for action in actions[np.argsort(-order)])
            if (states := next((s for s in afters if position(s) not in met), None)) is not None:
                met.add(position(states))
        wins += states is not None and bool(states[0]["cards_left"] == 0)
    return win_rate(Moments(deals, wins, wins))._asdict()


def standings(preset: str = "klondike") -> dict[str, Result]:
    found = {name: without_search(preset, name, DEALS) for name in ("greedy", "tips", "best")}
    spread = "klondike" if preset == "klondike-classic" else preset  # the same deals can be won
    searched = audited_search(preset, SEARCH_DEALS[preset])
    return found | {"search": searched, "clairvoyant": clairvoyant(spread, SOLVED_DEALS)}


def preset_table() -> str:
    rows = [["Win %", "`greedy`", "`tips`", "`best`", "`search`", "Its deals", "Its ms a game"]]
    rows[0].append("`clairvoyant`")
    for preset, deals in SEARCH_DEALS.items():
        found = standings(preset)
        *fair, ceiling = (estimate(row, ".1f") for row in found.values())
        effort = f"{deals:,}", f"{found['search']['seconds'] * 1000:.0f}"
        rows.append([f"`{preset}`", *fair, *effort, ceiling])
    undecided = [standings(preset)["clairvoyant"]["undecided"] for preset in SEARCH_DEALS]
    lead = prose(
        f"The first three played {DEALS:,} deals. `clairvoyant` played {SOLVED_DEALS:,}, and gave "
        f"up on {undecided[0]} of them, or with single draws on {undecided[1]}. "
        "`search` was [audited](games/klondike.md#beside-the-published-figures). With a memory, so "
        "that it repeats no position, and no limit on idle moves, the order of `greedy` wins "
        f"{estimate(never_repeating(PAPER_DEALS), '.1f')} percent of {PAPER_DEALS:,} deals."
    )
    return f"{table(rows)}\n\n{lead}"


if __name__ == "__main__":
    preset = sys.argv[1] if len(sys.argv) > 1 else "klondike"
    found = audit(preset, int(sys.argv[2]) if len(sys.argv) > 2 else SEARCH_DEALS[preset])
    print(f"{estimate(found, '.1f')} percent, in {found['seconds']:.2f} s a game; the audit passed")
