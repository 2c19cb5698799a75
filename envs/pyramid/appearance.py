"""Pyramid as people meet it: as text, laid out for drawing, and in words alone."""

import functools
from collections.abc import Sequence

from pyragym.envs.core.wording import CARD_NAMES, DECK, Names, when
from pyragym.envs.pyramid import rules
from pyragym.envs.pyramid.rules import SLOTS, PyramidState
from pyragym.envs.solitaire.appearance import (
    add_layout,
    add_notes,
    add_stock,
    add_waste,
    draw_rows,
    gone_line,
    outcome,
)
from pyragym.kit import Label, Labels, Scene, Wording, bit_indices, format_deck


def describe(view: PyramidState, recalls: bool = True) -> str:
    """Without `recalls`, it has only what is in sight."""
    stock, waste = piles(view)
    seen = [place for place in stock if place < view.seen]
    gone = bit_indices(rules.seen_places(view) & ~view.remaining)
    redeals = "unlimited" if view.redeals_left == rules.UNLIMITED else str(view.redeals_left)
    of_waste = format_deck(view.cards[waste[::-1]]) or "--"
    if not recalls:
        seen, gone = seen[: int(view.open_stock)], []
        of_waste = f"{of_waste.split()[0]} ({len(waste)})"
    elif view.redeals_left == rules.UNLIMITED:
        redeals += f" (idle passes: {view.idle_passes})"
    of_stock = (format_deck(view.cards[seen]) or "??") if stock else "--"
    piles_text = f"stock {of_stock} ({len(stock)})   redeals {redeals}{outcome(view)}"
    rows = draw_rows(rules.LAYOUT, view)
    return "\n".join([*rows, "", piles_text, f"waste {of_waste}", *gone_line(view.cards[gone])])


def piles(view: PyramidState) -> tuple[list[int], list[int]]:
    """The places of the stock, top first, and of the waste, top last."""
    places = bit_indices(view.remaining)
    stock = [place for place in places if place >= view.cursor]
    return stock, [place for place in places if SLOTS <= place < view.cursor]


def action_name(view: PyramidState, action: int) -> str:
    """The name of a legal action."""
    if action >= rules.DRAW:
        return "draw" if action == rules.DRAW else "redeal"
    places = bit_indices(rules.removed_by(view, action))
    return f"{'pair' if len(places) == 2 else 'king'} {format_deck(view.cards[places])}"


def lay_out(
    view: PyramidState, whole: PyramidState | None, _seat: int, _names: Sequence[str]
) -> Scene:
    scene, (stock, waste) = Scene(54, 16, note_lines=3), piles(view)
    add_layout(scene, rules.LAYOUT, 6, view, whole)
    add_stock(scene, 0, 0, view, stock, view.open_stock)
    add_waste(scene, 10, 0, view, len(waste), waste[-1] if waste else None)
    if view.redeals_left == rules.UNLIMITED:
        scene.labels.append(Label(38, 1, f"idle passes {view.idle_passes}"))
    elif view.redeals:
        scene.labels.append(Label(38, 1, f"redeals left {view.redeals_left}"))
    if len(waste) > 1:
        scene.notes.append(f"waste, top first: {format_deck(view.cards[waste[::-1]])}")
    add_notes(scene, view, whole, stock)
    return scene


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
    return f"{describe(view, recalls)}\nin reach {format_deck(in_reach) or '--'}"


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
