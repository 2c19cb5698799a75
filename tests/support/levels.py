"""Random levels, and the layouts that strain a buffer most."""

from pyragym.envs.games import Game, make_game
from support.cli import ROOT

EXAMPLES = ROOT / "examples/levels"
GATES = EXAMPLES / "gates.txt"
# Its optimum takes milliseconds.
SMALL_GOLF = make_game("o o\no\n", stock=4, wrap=True)

# Where cards touch, one can lie on three. No file may draw that, but the rules must bear it.
WORST_LAYOUTS = [
    "o " * 51,
    "o\n" * 51,
    "?\n" * 51,
    "o",
    ("o " * 17 + "\n") * 3,
    "? " * 25 + "\n" + " o" * 25,
    "o " * 25 + "\n" + "o " * 25,
    "??? " * 8 + "\n" + " o  " * 8,
    "?????\n ???\n  o",
    "? ? ? ? ? ?\n" * 2 + "ooooooooooo",
    " " * 127 + "o\no",
]


def level_of(layout, rng):
    """With random settings, and without the checks on a drawing."""
    room = 51 - sum(map(layout.count, "o?"))
    wrap = rng.random() < 0.5
    options = {
        "layout": layout,
        "top": rng.choice(["last", rng.randint(1, len(layout.splitlines()))]),
        "stock": rng.choice([room, rng.randint(0, room)]),
        "wrap": wrap,
        "must_remove": rng.random() < 0.3,
        "ace_starts": rng.random() < 0.3,
        "dead_king": not wrap and rng.random() < 0.5,
        "name": "random",
    }
    return Game("level", options)


def random_layout(rng, fewest=1, most=51):
    cards, hidden = rng.randint(fewest, most), rng.choice([0, 0.5, 1])
    width, gaps, lines = (
        rng.randint(1, max(cards // 2, 1)),
        rng.choice([(1,), (1, 1, 2, 3), (0, 1)]),
        [],
    )
    while cards:
        count = min(rng.randint(max(width - 2, 1), width), cards)
        marks = ("?" if rng.random() < hidden else "o" for _ in range(count))
        lines.append(" " * rng.randint(0, 1) + "".join(m + " " * rng.choice(gaps) for m in marks))
        cards -= count
    return "\n".join(lines)
