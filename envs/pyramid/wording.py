"""Pyramid in words alone."""

import functools

from pyragym.envs.core.wording import CARD_NAMES, DECK, Names, when
from pyragym.envs.pyramid import rules, text
from pyragym.envs.pyramid.rules import PyramidState
from pyragym.kit import Labels, Wording, format_deck


def _rules(view: PyramidState, _names: Names) -> list[str]:
    goal = "the 28 cards of the pyramid" if view.relaxed else "all 52 cards"
    piles = "of the stock and of the waste" if view.open_stock else "of the waste"
    turned = "the top card" if view.draw == 1 else f"{view.draw} cards, one by one, from the top"
    return [
        f"This is Pyramid solitaire. You win by removing {goal}, and lose when no move is legal.",
        DECK,
        "A card of the pyramid is free once the two cards just below it have gone. The free cards "
        f"are in reach, and so is the top card {piles}.",
        "'pair' removes two cards in reach whose ranks total 13. 'king' removes a king in reach.",
        *when(
            view.covering_pairs, "A free card may also pair with a card that it alone still covers."
        ),
        f"'draw' moves {turned} of the stock onto the waste.",
        "When the stock is empty, 'redeal' turns the waste into the stock, in its first order, "
        "while a redeal is left."
        if view.redeals
        else "The stock is never refilled.",
        *when(
            view.redeals_left == rules.UNLIMITED,
            "There is no redeal after two idle passes in a row, which removed nothing.",
        ),
        *when(
            view.must_remove, "You may not draw or redeal while a pair or a king can be removed."
        ),
    ]


def _position(view: PyramidState, recalls: bool = True) -> str:
    sources = [source for source in range(rules.SOURCES) if rules.rank_in_reach(view, source)]
    in_reach = view.cards[[rules.source_place(view, source) for source in sources]]
    return f"{text.describe(view, recalls)}\nin reach {format_deck(in_reach) or '--'}"


_LEGEND = (
    f"{CARD_NAMES} In the position, -- is an empty place and ?? is a card that you have not seen. "
    "The stock and the waste are listed from the top, and a pile's size is in brackets."
)

WORDING = Wording(
    rules=_rules,
    position=_position,
    in_sight=functools.partial(_position, recalls=False),
    legend=_LEGEND,
)
LABELS = Labels(
    "Pyramid",
    presets={
        "pyramid-microsoft": ("Microsoft Pyramid", "clear the pyramid, with two redeals"),
        "pyramid-relaxed": ("Relaxed Pyramid", "clear the pyramid in one pass"),
        "pyramid-redeal": ("Pyramid with redeals", "clear all 52 cards, with two redeals"),
        "pyramid": ("Strict Pyramid", "clear all 52 cards in one pass"),
        "pyramid-forced": ("Forced Pyramid", "a pair that can go must go"),
        "pyramid-covering": ("Covering Pyramid", "pair a card with the one beneath"),
        "tuts-tomb": ("Tut's Tomb", "draw three, and redeal freely"),
    },
    options={
        "relaxed": "Clearing the pyramid wins",
        "redeals": "Redeals",
        "covering_pairs": "A card may pair with the one beneath it",
        "draw": "Cards in a draw",
        "open_stock": "The stock's top card lies face up",
        "must_remove": "You must play a card if one fits",
    },
    switched_off={
        "relaxed": "All 52 cards must go",
        "covering_pairs": "Only free cards pair",
        "open_stock": "The stock lies face down",
        "must_remove": "You may draw though a card fits",
    },
    first_move="Tap two free cards that add up to 13, or a king. A jack is 11, and a queen 12.",
)
