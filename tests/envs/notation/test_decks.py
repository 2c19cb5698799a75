import re

import pytest

import pyragym
from pyragym.envs.core.cards import format_deck
from pyragym.envs.notation import decks
from pyragym.envs.notation.decks import parse_deck, read_decks
from support.cli import CASES, cli_json

CARDS = format_deck(pyragym.make_game("pyramid").deal([5])["cards"][0]).split()
DECK = " ".join(CARDS)
SIGNS = str.maketrans("cdhs", "♣♦♥♠")


def drawn(sizes, cards=CARDS):
    rest = iter(cards)
    return "\n".join(" ".join(next(rest) for _ in range(size)).center(40) for size in sizes)


PYRAMID = drawn([1, 2, 3, 4, 5, 6, 7])
STOCK = " ".join(CARDS[28:])
FORMS = {
    "capitals": DECK.upper(),
    "tens": DECK.replace("T", "10"),
    "signs": DECK.replace("T", "10").translate(SIGNS),
    "emoji": " ".join(card.translate(SIGNS) + "\ufe0f" for card in CARDS),
    "spaced signs": ", ".join(f"{card[0]} {card[1].translate(SIGNS)}" for card in CARDS),
    "suit first": " ".join(card[::-1] for card in CARDS),
    "tabs": "\t".join(CARDS),
    "quoted": ";".join(f'"{card}"' for card in CARDS) + ";;",
    "a list": str(CARDS),
    "no-break spaces": "\xa0".join(CARDS),
    "a card a line": "\n".join(CARDS),
    "wrapped": drawn([13] * 4),
    "drawn": f"{PYRAMID}\n\n{STOCK}",
    "drawn with labels": f"Deal: 7\n{PYRAMID}\nStock:\n{STOCK}",
    "zero for ten": DECK.replace("T", "0"),
    "with counts": f"28\n{PYRAMID}\n24\n{STOCK}",
    "with a labelled count": f"{PYRAMID}\nStock: 24 cards\n{STOCK}",
    "labelled": f"Deck 1: {DECK}",
    "numbered": f"牌组\n12. {DECK}",
    "dashes": "-".join(CARDS),
    "slashes and a title": "2026-05-03 (7/10)\n" + " / ".join(CARDS).replace(" ", ""),
    "a count in a label": f"{PYRAMID}\nWaste:\nStock (24): {STOCK}",
    "a label a card": "\n".join(f"card {n}: {card}" for n, card in enumerate(CARDS)),
    "titled": f"A hard deal, as of 2 May\n\n# a comment with As Td\n{DECK}  # won\n",
    "with a header": ",".join(f"card{n}" for n in range(52)) + "\n" + ",".join(CARDS),
    "old Mac": f"My deck\r{PYRAMID}\r{STOCK}".replace("\n", "\r"),
}


@pytest.mark.parametrize("text", FORMS.values(), ids=FORMS)
def test_every_ordinary_form_is_the_same_deck(text, tmp_path):
    assert format_deck(parse_deck(text, pyragym.make_game("pyramid"))) == DECK
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        (tmp_path / "deck").write_bytes(text.replace("\n", "\r\n").encode(encoding))
        assert list(read_decks(str(tmp_path / "deck")).values()) == [DECK]


def test_ranks_alone_take_the_suits_that_are_spare():
    mixed = [card[0] if place % 2 else card for place, card in enumerate(CARDS)]
    found = format_deck(parse_deck(mixed)).split()
    assert found[::2] == CARDS[::2] and len(set(found)) == 52
    assert [card[0] for card in found] == [card[0] for card in CARDS]


def test_several_decks_go_by_their_first_lines(tmp_path):
    backwards = " ".join(CARDS[::-1])
    (tmp_path / "decks").write_text(f"Deck 1\n{PYRAMID}\n{STOCK}\n\nDeck 2\n{backwards}\n")
    assert read_decks(str(tmp_path / "decks")) == {2: DECK, 12: backwards}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{DECK}\n{DECK.replace('7h', '7s')}", "line 2: 7s appears twice, and 7h is missing$"),
        (f"{DECK.replace('7h', '')}\n{DECK}", "line 1: .* not 51: 7h is missing"),
        (f"{DECK}\n{''.join(CARDS)}\n{DECK}", "line 2, card 1: .* is not a card"),
        (f"{DECK}\n{DECK.replace('7h', 'seven')}", r"line 2, card \d+: 'seven' is not a card"),
        (f"{PYRAMID}\n{STOCK.replace(CARDS[-1], CARDS[0])}", f"line 1 and line 8 for {CARDS[0]}"),
        (
            " ".join(c[0] for c in CARDS).replace("7", "8", 1),
            "8 appears 5 times, and 7 appears only",
        ),
        (drawn([7, 6, 5, 4, 3, 2, 1, 24]), "from its top row"),
        (drawn([10, 9, 6, 3, 24]), "drawn as a tripeaks layout"),
        (f"{PYRAMID}\n23\n{STOCK}", r"line 8: 23 is no card, nor the count .* \(24\)"),
        (drawn([24, 1, 2, 3, 4, 5, 6, 7]), "layout first"),
        (drawn([3, 6, 9, 10, 24]), "drawn as a tripeaks layout"),
        (f"{PYRAMID}\nstock: {STOCK[3:]}\nwaste: {CARDS[28]}", "line 9: the waste comes after 51"),
        (f"51\n{DECK}", r"line 1: 51 is no card, nor the count .* \(52\)"),
        (f"{PYRAMID}\nStock (23): {STOCK}", "line 8: 23 is no card"),
        (f"Stock\n{STOCK}\n{drawn([14, 14])}", "line 1: the stock comes after 0 cards"),
        (drawn([24, 28]), "the layout seems to come after a pile"),
        (f"{DECK}\n{''.join(card[0] for card in CARDS)}", "line 2, card 1"),
        (f"{DECK}\n{''.join(card[::-1] for card in CARDS)}", "line 2, card 1"),
        ("As " * 5000, "line 1: it is over the limit"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_fault_names_its_line_and_card(text, message, tmp_path):
    (tmp_path / "decks").write_text(text)
    with pytest.raises(pyragym.UserError, match=message):
        read_decks(str(tmp_path / "decks"), pyragym.make_game("pyramid"))


def test_a_file_over_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(decks, "MOST_BYTES", 2**20)
    (tmp_path / "decks").write_text(f"{DECK}\n" * 7000)
    with pytest.raises(pyragym.UserError, match="over the limit of 1 MB"):
        read_decks(str(tmp_path / "decks"))


@pytest.mark.parametrize(("name", "deal"), [("bottom-up-zero-ten", 12), ("stock-count-line", 11)])
def test_a_deck_as_other_programs_print_it(name, deal):
    (deck,) = read_decks(str(CASES / f"{name}.txt"), pyragym.make_game("tripeaks")).values()
    assert deck == format_deck(pyragym.make_game("tripeaks").deal([deal])["cards"][0])
    assert cli_json("solve", "tripeaks-wrap", CASES / f"{name}.txt")["solvable"]


def test_a_deck_with_dashes_is_no_title():
    assert list(read_decks(str(CASES / "dashed-deck.txt"))) == [1, 2, 3]


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text,
        lambda text: text.replace("\n23\n", "\n"),
        lambda text: text.replace("\n23\n", "\nStock:\n").replace("6\n8", "6\nDiscard\n8"),
    ],
)
@pytest.mark.parametrize(
    "read", [lambda game, text: pyragym.solve(game, deck=text), pyragym.advise]
)
def test_a_waste_card_after_the_stock_is_never_taken_for_the_stocks_last(change, read):
    with pytest.raises(pyragym.UserError, match="then any waste card, then the stock"):
        read("tripeaks-wrap", change((CASES / "waste-last.txt").read_text()))


@pytest.mark.parametrize(
    ("game", "piles", "drawn"),
    [
        ("pyramid-redeal", f"waste: {CARDS[28]}\nstock: {' '.join(CARDS[29:])}", 1),
        ("pyramid-redeal", f"waste:\nstock: {STOCK}\nredeals: 0", 0),
        (
            "tripeaks",
            f"waste: {CARDS[29]}\nstock: {' '.join(CARDS[30:])} (22)\ngone: {CARDS[28]}",
            1,
        ),
        ("tripeaks", f"waste: {CARDS[29]}\nstock: {' '.join(CARDS[30:])}\ngone: {CARDS[28]}", None),
    ],
    ids=range(4),
)
def test_a_position_with_all_52_cards_is_not_taken_for_a_fresh_deal(game, piles, drawn):
    text = f"{' '.join(CARDS[:28])}\n{piles}"
    with pytest.raises(pyragym.UserError):
        parse_deck(text, pyragym.make_game(game))
    if drawn is not None:
        (start,) = pyragym.solve(game, deck=text, nodes=1).start.states()
        assert start["cursor"] == pyragym.make_game(game).deal([0])["cursor"][0] + drawn


def test_cards_may_be_spelled_out():
    text = (CASES / "cards-in-words.txt").read_text()
    short = re.sub(r" of (.)\w+", r"\1", text)
    in_words = (
        text.replace("A of", "Ace of").replace("10 of", "ten  OF").replace("Q of", "Queen of")
    )
    assert parse_deck(text).tolist() == parse_deck(in_words).tolist() == parse_deck(short).tolist()
