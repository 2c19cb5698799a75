"""The parts of the text and of the scene that solitaires share."""

import functools
from collections.abc import Sequence

from pyragym.envs.compiled.bits import has_bit
from pyragym.envs.compiled.jit import Array
from pyragym.envs.core.cards import DECK_SIZE, UNSEEN, card_name, format_deck
from pyragym.envs.core.scene import CARD_HEIGHT, CARD_WIDTH, EMPTY, Label, Scene, Sprite
from pyragym.envs.solitaire.layout import Layout
from pyragym.envs.solitaire.state import LayoutState, SolitaireState

_COLUMN_WIDTH = 2  # that of a card's name


def draw_rows(layout: Layout, view: LayoutState, names: Sequence[str] = ()) -> list[str]:
    names = names or [card_name(card) for card in view.cards]
    lines = [""] * len(layout.row_sizes)
    for slot, (row, column) in enumerate(zip(layout.rows, layout.columns, strict=True)):
        name = names[slot] if has_bit(view.remaining, slot) else "--"
        lines[row] = lines[row].ljust(column * _COLUMN_WIDTH) + name
    return lines


def gone_line(cards: Array) -> list[str]:
    """The cards that have left play, which a player who counts needs to know."""
    return [f"gone {format_deck(cards)}"] if len(cards) else []


def outcome(view: SolitaireState) -> str:
    if view.legal:
        return ""
    if view.forfeited:
        return "   lost by an illegal action"
    return f"   lost with {view.cards_left} left" if view.cards_left else "   won"


COLUMN_WIDTH = CARD_WIDTH // 2
ROW_HEIGHT = CARD_HEIGHT // 2  # a card hides half of those beneath it


def add_layout(
    scene: Scene, layout: Layout, x: int, view: LayoutState, whole: LayoutState | None
) -> None:
    cards = (view if whole is None else whole).cards
    for slot in filter(functools.partial(has_bit, view.remaining), layout.deepest_first):
        corner = x + layout.columns.item(slot) * COLUMN_WIDTH, layout.rows.item(slot) * ROW_HEIGHT
        is_face_down = view.cards[slot] == UNSEEN
        scene.sprites.append(
            Sprite(*corner, cards[slot], is_face_down, has_bit(layout.below_top, slot), slot)
        )


def add_stock(
    scene: Scene, x: int, y: int, view: SolitaireState, stock: Sequence[int], is_open: bool
) -> None:
    """`stock` has its places, top first. When it is empty, its outline can still be picked."""
    if stock:
        card = view.cards[stock[0]] if is_open else UNSEEN
        _add_pile(scene, Sprite(x, y, card, place=stock[0]), f"stock {len(stock)}")
    else:
        _add_pile(scene, Sprite(x, y, EMPTY, place=DECK_SIZE), "stock 0")


def add_waste(
    scene: Scene, x: int, y: int, view: SolitaireState, size: int, top: int | None
) -> None:
    """`top` is the place of its top card, if it has any."""
    card = EMPTY if top is None else view.cards[top]
    _add_pile(scene, Sprite(x, y, card, place=top), f"waste {size}")


def _add_pile(scene: Scene, top: Sprite, caption: str) -> None:
    scene.sprites.append(top)
    scene.labels.append(Label(top.x, top.y + CARD_HEIGHT, caption))


def add_notes(
    scene: Scene, view: SolitaireState, whole: SolitaireState | None, stock: Sequence[int]
) -> None:
    if whole is not None and stock:
        scene.notes.append(f"stock, top first: {format_deck(whole.cards[list(stock)])}")
    scene.notes.append(outcome(view).strip() or f"cards to clear: {view.cards_left}")
