"""A scene as the page draws it. Positions are in card widths and card heights."""

import bisect
import itertools
import math
import re

from pyragym.envs.core.card_words import require_card
from pyragym.envs.core.cards import DECK_SIZE, UNSEEN
from pyragym.envs.core.family import NOWHERE
from pyragym.envs.core.scene import (
    CARD_HEIGHT,
    CARD_WIDTH,
    EMPTY,
    Scene,
    Sprite,
    face,
    printed_name,
)
from pyragym.envs.core.typed_moves import TypedMoves
from pyragym.envs.drawing import scene_of
from pyragym.envs.notation.replays import Replay
from pyragym.eval.results import Json

_WIDEST_ON_A_PHONE = 10 * CARD_WIDTH  # any more cards in a row would be too small to tap
_TYPED_CARD = re.compile(r"\b[A2-9TJQK][cdhs]\b")


def with_signs(text: str) -> str:
    """With 10♦ for Td, and 10 for T. Only for our own text, as a name could look like a card."""

    def printed(match: re.Match[str]) -> str:
        rank, suit = require_card(match[0])
        return printed_name(4 * rank + (suit or 0))

    return re.sub(r"\bT\b", "10", _TYPED_CARD.sub(printed, text))


def solitaire_json(replay: Replay, scene: Scene, moves: TypedMoves) -> Json:
    """The board keeps the size and the folds that suit the deal, however few cards are left."""
    dealt = scene_of(replay.game, replay.first_state(), 0)
    folded = replay.game.notation.layout.size if replay.game.has_notation else 0
    lowest = max(sprite.y for sprite in scene.sprites) + CARD_HEIGHT
    dealt.height = max(dealt.usual_height, lowest) if dealt.usual_height else dealt.height
    board = _board(scene, _Arrangement(dealt, folded))
    for card in board["cards"]:
        if card["place"] is not None:
            card["where"] = moves.where_is(card["place"])
            card["is_covered"] = moves.is_covered(card["place"])
    return {
        "board": board,
        "notes": [with_signs(note) for note in scene.notes],
        "are_dragged": moves.are_dragged,
        "moves": [
            {
                "action": action,
                "name": with_signs(name),
                "places": _taps(moves, action),
                "target": None if moves.targets[action] == NOWHERE else moves.targets[action],
            }
            for action, name in moves.names.items()
        ],
    }


def _taps(moves: TypedMoves, action: int) -> list[int]:
    """The cards that a move takes; and where they go, if they could go elsewhere too."""
    places, target = moves.places[action], moves.targets[action]
    has_a_twin = [*moves.places.values()].count(places) > 1 and not moves.are_dragged
    return [*places, target] if has_a_twin and target != NOWHERE else places


def board_json(scene: Scene) -> Json:
    return _board(scene, _Arrangement(scene, DECK_SIZE))


class _Arrangement:
    """Where things go on a wide screen, and on a narrow one, which folds a layout into bands."""

    def __init__(self, scene: Scene, layout_size: int) -> None:
        self._left = min([each.x for each in scene.sprites] + [each.x for each in scene.labels])
        self._width = max(sprite.x for sprite in scene.sprites) + CARD_WIDTH - self._left
        self._height = scene.height
        layout = [
            each for each in scene.sprites if each.place is not None and each.place < layout_size
        ]
        self._band_height = max((sprite.y for sprite in layout), default=0) + CARD_HEIGHT + 1
        cuts = self._cuts(layout) if layout else []
        self._edges = [self._left, *cuts, self._left + self._width]
        self._widths = [right - left for left, right in itertools.pairwise(self._edges)]

    def _cuts(self, layout: list[Sprite]) -> list[int]:
        """As evenly spaced as they can be without parting two cards that overlap."""
        lefts = {sprite.x for sprite in layout}
        gaps = [x for x in sorted(lefts) if not any(x - CARD_WIDTH < left < x for left in lefts)]
        bands = math.ceil(self._width / _WIDEST_ON_A_PHONE)
        ideals = [self._left + band * self._width / bands for band in range(1, bands)]
        return sorted({min(gaps, key=lambda x: abs(x - ideal)) for ideal in ideals} - {gaps[0]})

    def size(self) -> Json:
        narrow = max(self._widths), self._height + (len(self._widths) - 1) * self._band_height
        return {"wide": _in_cards(self._width, self._height), "narrow": _in_cards(*narrow)}

    def position(self, x: int, y: int) -> Json:
        if y < self._band_height - 1:
            band = bisect.bisect(self._edges[1:-1], x)
            left, width = self._edges[band], self._widths[band]
        else:  # the piles, which stay centred beneath the last band
            band, left, width = len(self._widths) - 1, self._left, self._width
        narrow = x - left + (max(self._widths) - width) / 2, y + band * self._band_height
        return {"wide": _in_cards(x - self._left, y), "narrow": _in_cards(*narrow)}


def _in_cards(x: float, y: float) -> tuple[float, float]:
    return round(x / CARD_WIDTH, 3), round(y / CARD_HEIGHT, 3)


def _board(scene: Scene, arrangement: _Arrangement) -> Json:
    return {
        "size": arrangement.size(),
        "cards": [
            _card(each) | {"at": arrangement.position(each.x, each.y)} for each in scene.sprites
        ],
        "labels": [
            {"text": text, "is_strong": bool(is_strong), "at": arrangement.position(x, y)}
            for x, y, text, is_strong in scene.labels
        ],
    }


def _card(sprite: Sprite) -> Json:
    card: Json = {"place": sprite.place, "is_empty": bool(sprite.card == EMPTY)}
    if sprite.card > UNSEEN:
        card["rank"], card["suit"], _ = face(sprite.card)
        card["is_face_down"] = bool(sprite.is_face_down)
        card["shows_lower_half"] = bool(sprite.shows_lower_half)
    return card
