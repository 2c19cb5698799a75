"""`best` against `tips` under options that match no preset."""

import sys
from pathlib import Path

from depends import of_network
from markup import prose, table
from measured import Result, kept

sys.path.append(str(Path(__file__).parents[1]))
import across_options


def _of_every_network(preset: str) -> object:
    games = across_options.games_of(preset)
    return [[game.options, of_network(game, "best")] for game in games]


@kept(_of_every_network)
def other_options(preset: str) -> Result:
    return dict(across_options.compare(preset))


def best_under_other_options() -> str:
    rows = [["Game", "Combinations", "Deals each", "`best` clearly above", "Clearly below"]]
    for preset, deals in across_options.DEALS.items():
        found = other_options(preset)
        counts = found["combinations"], deals, found["above"], found["below"]
        rows.append([f"`{preset}`", *(f"{count:,}" for count in counts)])
    lead = prose(
        "`best` beside `tips` under a seeded sample of each game's options, or on unseen random "
        "levels. Clearly means that the paired interval excludes zero."
    )
    return f"{lead}\n\n{table(rows)}"
