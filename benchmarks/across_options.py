"""Check that `best` is never clearly below `tips`: python benchmarks/across_options.py [GAME ...].

Each game is played under a seeded sample of its options. The status is 1 if `best` falls short.
"""

import random
import sys

from combinations import sample_games

import pyragym
from pyragym.envs.games import Game
from pyragym.envs.updown.level_generator import random_level

COMBINATIONS, SEED = 48, 0
DEALS = {
    "pyramid": 10_000,
    "tripeaks": 20_000,
    "golf": 10_000,
    "black-hole": 2000,
    "level": 5000,
    "drinking-bluff": 2000,
    "drinking-quick": 2000,
}


def random_levels() -> list[Game]:
    """Unlike those that `best` learned from, as they come from another seed."""
    rng = random.Random(f"unseen {SEED}")
    return [pyragym.make_game(random_level(rng)) for _ in range(COMBINATIONS)]


def games_of(preset: str) -> list[Game]:
    if preset == "level":
        return random_levels()
    mode = {"mode": [preset.removeprefix("drinking-")]} if preset.startswith("drinking") else {}
    return sample_games(preset, COMBINATIONS, SEED, **mode)


def compare(preset: str) -> dict[str, int]:
    """Print how `best` does under each combination, and count where it clearly differs."""
    games, above, below = games_of(preset), 0, 0
    for game in games:
        (row,) = pyragym.evaluate(game, "best", DEALS[preset])["agents"]
        low, high = row["difference_low"], row["difference_high"]
        above, below = above + (low > 0), below + (high < 0)
        print(f"{row['difference']:+.4f} ({low:+.4f} to {high:+.4f}) {game}", flush=True)
    return {"combinations": len(games), "above": above, "below": below}


if __name__ == "__main__":
    counts = {preset: compare(preset) for preset in sys.argv[1:] or DEALS}
    print(counts)
    sys.exit(any(each["below"] for each in counts.values()))
