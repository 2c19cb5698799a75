"""Random levels. A seed names its levels for good, so the order of the draws must not change."""

import random

FEWEST_CARDS, MOST_CARDS = 6, 51


def _random_columns(rng: random.Random) -> list[set[int]]:
    """For each row, the columns of its cards. A row lies squarely or askew on the one before."""
    width, askew, spread = rng.randint(1, 17), rng.choice([0, 0.5, 1, 1]), rng.random()
    holes = rng.choice([0, 0, 0.1, 0.25])
    gap = rng.choice([2, 2, 2, 4, 6, 8]) if width <= 6 else 2
    rows = [{gap * place for place in range(width)}]
    for _ in range(rng.choice([0, 1, 2, 2, 3, 3, 3, 4, 4, 5, 6, 8])):
        row = set(rows[-1])
        if rng.random() < askew:
            left, right = {column - 1 for column in row}, {column + 1 for column in row}
            row = left | right if rng.random() < spread else left & right
        row = {column for column in sorted(row) if rng.random() >= holes}
        if row:
            rows.append(row)
    return rows[::-1] if rng.random() < 0.15 else rows


def random_level(rng: random.Random, most_cards: int = MOST_CARDS) -> str:
    """The text of a level file."""
    rows: list[set[int]] = []
    while not FEWEST_CARDS <= (cards := sum(map(len, rows))) <= most_cards:
        rows = _random_columns(rng)
    hidden, first = rng.choice([0, 0, 0.3, 0.6, 1, 1]), min(map(min, rows))
    lines = [
        "".join(
            " " if column not in row else "?" if rng.random() < hidden else "o"
            for column in range(first, max(row) + 1)
        )
        for row in rows
    ]
    stock = min(round(cards * rng.uniform(0.2, 1.3) + rng.uniform(0, 8)), MOST_CARDS - cards)
    if rng.random() < (0.7 if cards < 16 else 0.35):  # `rate` tries every stock
        stock = rng.choice([MOST_CARDS - cards, rng.randint(0, MOST_CARDS - cards)])
    wrap = stock < 0.4 * cards or rng.random() < 0.4  # or few deals could be won
    settings = [f"stock: {stock}", f"wrap: {wrap}", f"must_remove: {rng.random() < 0.15}"]
    settings.append(f"dead_king: {not wrap and rng.random() < 0.25}")
    settings.append(f"top: {rng.randint(1, len(lines)) if rng.random() < 0.25 else 'last'}")
    return "\n".join([*lines, *settings, ""])
