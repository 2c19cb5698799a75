import json

import pytest
from pysol_cards.cards import CardRenderer
from pysol_cards.deal_game import Game as PySolGame
from pysol_cards.random import RandomBase

import pyragym
from pyragym.envs.core.cards import format_deck
from pyragym.envs.notation.decks import find_decks, parse_deck

GAME = pyragym.make_game("klondike")
CARDS = format_deck(GAME.deal([5])[0]["cards"]).split()
PILES = [CARDS[n * (n + 1) // 2 : (n + 1) * (n + 2) // 2] for n in range(7)]
PILE_LINES, STOCK = "".join(f"{' '.join(pile)}\n" for pile in PILES), " ".join(CARDS[28:])


def as_json(**changes):
    """Solvitaire writes a face-down card in small letters."""
    piles = [[card.lower() for card in pile[:-1]] + [pile[-1].upper()] for pile in PILES]
    content = {"tableau piles": piles, "stock": CARDS[:27:-1], "waste": []}
    return json.dumps(content | changes, indent=1).replace("T", "10")


@pytest.mark.parametrize(
    "text",
    [
        " ".join(CARDS),
        "\n".join(" ".join(CARDS[start : start + 13]) for start in range(0, 52, 13)),
        PILE_LINES + STOCK,
        f"{PILE_LINES}Stock: {STOCK}\nWaste:",
        f"Stock: {STOCK}\n{PILE_LINES}",
        f"My deal\nFoundations:\nTalon:\n{STOCK}\n{PILE_LINES}",
        "".join(f"pile {n}: {' '.join(pile)}\r\n" for n, pile in enumerate(PILES, 1)) + STOCK,
        as_json(),
        as_json(foundations=[[], [], [], []]),
    ],
)
def test_a_deal_reads_the_same_in_every_form(text):
    assert format_deck(parse_deck(text, GAME)).split() == CARDS


def test_a_file_may_hold_several_deals():
    assert [line for line, _ in find_decks(f"Stock: {STOCK}\n{PILE_LINES}\n" * 2, GAME)] == [1, 10]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" ".join(card[0] for card in CARDS), "suits matter"),
        ("".join(PILE_LINES.splitlines(True)[::-1]) + STOCK, "not 7, 6, 5, 4, 3, 2, 1"),
        (f"{STOCK}\n{PILE_LINES}", "stock seems to come first"),
        (f"{STOCK}\n{' '.join(CARDS[:28])}", "stock seems to come first"),
        (f"{PILE_LINES}Waste: {CARDS[28]}\nStock: {' '.join(CARDS[29:])}", "fresh deal"),
        (f"{PILE_LINES}{CARDS[28]}\nStock: {' '.join(CARDS[29:])}", "must have 24 cards"),
        (as_json(waste=["AS"]), "fresh deal"),
        (as_json(stock=CARDS[29:]), f"{CARDS[28]} is missing"),
        (as_json(**{"tableau piles": PILES[::-1]}), "not 7, 6"),
        (as_json(hole="AS"), "unknown key"),
    ],
)
def test_a_doubtful_deal_is_refused(text, message):
    with pytest.raises(pyragym.UserError, match=message):
        parse_deck(text, GAME)


@pytest.mark.parametrize("number", [1, 617, 10**12])
def test_a_pysol_deal_has_the_piles_that_pysol_prints(number):
    pysol = PySolGame("klondike", number, RandomBase.DEALS_PYSOLFC)
    board = pysol.calc_layout_string(CardRenderer(True))
    talon, *piles = board.replace("<", "").replace(">", "").upper().strip().splitlines()
    env = pyragym.make_env(GAME).unwrapped
    env.reset(options={"deal": f"pysol:{number}"})
    dealt = env.batch.states["cards"][0]
    assert format_deck(dealt).upper().split() == [*" ".join(piles).split(), *talon.split()[1:]]
    assert (parse_deck(board, GAME) == dealt).all()
