"""The boards that PySolFC's tools print, against those tools."""

import json

import pytest
from pysol_cards.cards import CardRenderer
from pysol_cards.deal_game import Game
from pysol_cards.random import RandomBase

import pyragym
from pyragym.envs.core.cards import format_deck
from pyragym.envs.notation.decks import find_decks, parse_deck
from support.cli import CASES, cli, cli_error, cli_json

GOLF, BLACK_HOLE = pyragym.make_game("golf"), pyragym.make_game("black-hole")


def board(preset, number):
    dealer = Game(preset.replace("-", "_"), number, RandomBase.DEALS_PYSOLFC)
    return dealer.calc_layout_string(CardRenderer(True))


def dealt(game, **options):
    env = pyragym.make_env(game).unwrapped
    env.reset(options=options)
    return env.deck


@pytest.mark.parametrize("preset", ["golf", "black-hole"])
@pytest.mark.parametrize("number", [1, 2, 24, 31_999, 32_001, 10**15])
def test_a_pysol_deal_is_the_board_that_its_tools_print(preset, number):
    deck = dealt(preset, deal=f"pysol:{number}")
    assert dealt(preset, deck=board(preset, number)) == deck
    cards, lines = deck.upper().split(), board(preset, number).splitlines()
    slots, piles = (35, 7) if preset == "golf" else (51, 17)
    assert lines[-piles:] == [" ".join(cards[pile:slots:piles]) for pile in range(piles)]
    assert lines[-piles - 1] == f"Foundations: {cards[slots]}"


def test_solve_reads_a_file_of_boards(here):
    (here / "boards").write_text(f"{board('black-hole', 2)}\nDeal 1\n{board('black-hole', 1)}")
    from_file = cli("solve", "black-hole", "boards").out.splitlines()
    by_number = cli("solve", "black-hole", "--deal", "pysol:1-2").out.splitlines()
    assert [line.split(": ")[0] for line in from_file] == ["line 1", "line 21"]
    assert [line.split(": ")[1:] for line in from_file] == [
        line.split(": ")[1:] for line in reversed(by_number)
    ]
    (here / "board").write_text(board("golf", 3))
    assert cli_json("solve", "golf-wrap", "board")["solvable"]


def swap_first_lines(text):
    first, second, rest = text.split("\n", 2)
    return f"{second}\n{first}\n{rest}"


@pytest.mark.parametrize(
    "change",
    [
        str.lower,
        swap_first_lines,
        lambda text: text.replace("\n", " \r\n"),
        lambda text: text.replace("\n", "\n: ").replace(": Found", "Found"),
        lambda text: text.replace("TH", "10H"),
    ],
)
def test_a_board_as_people_have_it(change):
    text = board("golf", 1)
    assert format_deck(parse_deck(change(text), GOLF)) == format_deck(parse_deck(text, GOLF))


def test_a_board_for_a_level_of_uneven_piles_and_a_short_stock():
    level = pyragym.make_game("o o\n  o o", stock=2)
    text = "Talon: 9h 8h\nFoundations: Kd\n2c\n3c 4c\n5c\n"
    decks = [format_deck(deck) for _, deck in find_decks(text * 2, level)]
    assert [deck[:20] for deck in decks] == ["2c 3c 4c 5c Kd 9h 8h"] * 2
    assert len(set(decks[0].split())) == 52


GOLF_1, HOLE_1 = board("golf", 1), board("black-hole", 1)


@pytest.mark.parametrize(
    ("game", "text", "message"),
    [
        (GOLF, HOLE_1, "line 2: this pile has 3 cards, and the game deals it 5"),
        (BLACK_HOLE, GOLF_1, "line 3: this pile has 5 cards, and the game deals it 3"),
        (GOLF, GOLF_1.split("\n", 1)[1], "the talon has 0 cards, and the game's stock 16"),
        (GOLF, GOLF_1.rsplit("\n", 2)[0], "the board has 6 piles, and the game 7"),
        (GOLF, GOLF_1.replace("Foundations:", "#"), "a 'Foundations:' line"),
        (GOLF, GOLF_1.replace("KS", "KH"), "Kh appears twice"),
        (GOLF, GOLF_1.replace("Talon:", "").replace("Foundations:", ""), "could be piles"),
        (BLACK_HOLE, HOLE_1.replace("AS", "X").replace("5H", "AS").replace("X", "5H"), "not 5h"),
        (pyragym.make_game("tripeaks"), GOLF_1, "this is a board of piles"),
    ],
    ids=range(9),
)
def test_a_faulty_board_is_refused_with_the_cause(game, text, message):
    with pytest.raises(pyragym.UserError, match=message):
        parse_deck(text, game)


def test_a_deck_drawn_in_the_rows_of_its_own_level_is_never_turned_over():
    cards = dealt("golf", deal=1).split()
    rows = [cards[:10], cards[10:19], cards[19:25], cards[25:28], cards[28:]]
    text = "\n".join(map(" ".join, rows))
    level = pyragym.make_game("".join("o " * size + "\n" for size in (10, 9, 6, 3)))
    assert format_deck(parse_deck(text, level)).split() == cards
    with pytest.raises(pyragym.UserError, match="drawn as a tripeaks layout"):
        parse_deck(text, GOLF)


@pytest.mark.parametrize(
    ("game", "name"),
    [
        ("golf", "board-for-advise.txt"),
        ("golf", "board-in-progress.txt"),
        ("black-hole", "piles.json"),
        ("pyramid-microsoft", "whole-deal.txt"),
        ("tripeaks-wrap", "stock-count-line.txt"),
    ],
)
def test_solve_and_advise_read_the_same_forms(game, name):
    solution, advice = (cli_json(command, game, CASES / name) for command in ("solve", "advise"))
    winning = [move["action"] for move in advice["moves"] if move["chance"] == 1]
    assert solution["solvable"] and advice["exact"] and solution["actions"][0] in winning
    assert pyragym.solve(game, deck=advice["position"]).moves == solution["moves"]


def test_solvitaire_lists_the_stock_with_its_top_last():
    talon, waste, *piles = (line.split(": ")[-1].split() for line in GOLF_1.splitlines())
    text = json.dumps({"tableau piles": piles, "stock": talon[::-1], "hole": waste[0]}, indent=1)
    assert dealt("golf", deck=text) == dealt("golf", deck=GOLF_1)


def test_a_game_in_progress_is_no_deck_and_is_solved_only_with_every_card():
    in_progress = CASES / "board-in-progress.txt"
    assert "this pile has 3 cards" in cli_error("eval", "golf", "tips", "--decks", in_progress)
    assert "2 are not named" in cli_error("solve", "tripeaks", CASES / "nearly-known.txt")
    with pytest.raises(pyragym.UserError, match="an empty one is a line with just a colon"):
        pyragym.advise("golf", in_progress.read_text().replace("\n:\n", "\n\n"))
