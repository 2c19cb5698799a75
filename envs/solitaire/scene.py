"""The part of the scene that solitaires share."""

import functools
from collections.abc import Sequence

from pyragym.envs.compiled.bits import has_bit
from pyragym.envs.core.cards import UNSEEN, format_deck
from pyragym.envs.core.scene import CARD_HEIGHT, CARD_WIDTH, EMPTY, Label, Scene, Sprite
from pyragym.envs.solitaire.layout import Layout
from pyragym.envs.solitaire.scoring import LayoutState
from pyragym.envs.solitaire.text import outcome

COLUMN_WIDTH = CARD_WIDTH // 2
ROW_HEIGHT = CARD_HEIGHT // 2  # a card hides half of those beneath it


def add_layout(
    scene: Scene, layout: Layout, x: int, view: LayoutState, whole: LayoutState | None
) -> None:
    cards = (view if whole is None else whole).cards
    for slot in filter(functools.partial(has_bit, view.remaining), layout.deepest_first):
        place = x + layout.columns.item(slot) * COLUMN_WIDTH, layout.rows.item(slot) * ROW_HEIGHT
        is_face_down = view.cards[slot] == UNSEEN
        scene.sprites.append(
            Sprite(*place, cards[slot], is_face_down, has_bit(layout.below_top, slot))
        )


def add_pile(scene: Scene, x: int, y: int, name: str, size: int, top: int) -> None:
    scene.sprites.append(Sprite(x, y, top if size else EMPTY))
    scene.labels.append(Label(x, y + CARD_HEIGHT, f"{name} {size}"))


def add_notes(
    scene: Scene, view: LayoutState, whole: LayoutState | None, stock: Sequence[int]
) -> None:
    if whole is not None and stock:
        scene.notes.append(f"stock, top first: {format_deck(whole.cards[list(stock)])}")
    scene.notes.append(outcome(view).strip() or f"cards to clear: {view.cards_left}")
