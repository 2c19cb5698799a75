"""A table, laid out for drawing."""

from collections.abc import Sequence

from pyragym.envs.drinking import payoffs, rules
from pyragym.envs.drinking.state import OVER, DrinkingState
from pyragym.envs.drinking.text import Narrator
from pyragym.kit import CARD_HEIGHT, CARD_WIDTH, UNSEEN, Label, Scene, Sprite

_PYRAMID_X, _HANDS_X, _LONGEST_NAME = 6, 38, 16


def lay_out(
    view: DrinkingState, whole: DrinkingState | None, seat: int, names: Sequence[str]
) -> Scene:
    """With a `seat` below 0, no hand is shown that does not lie face up."""
    narrator, pitch = Narrator(view, names), CARD_HEIGHT if view.players <= 4 else CARD_HEIGHT - 1
    height = max(2 * int(view.rows) + 2, pitch * (int(view.players) - 1) + CARD_HEIGHT)
    scene = Scene(79, height, note_lines=9, notes=narrator.news())
    add_pyramid(scene, view, whole)
    for other in range(view.players):
        y = other * pitch
        for slot, (card, is_face_down) in enumerate(hand_in_sight(view, whole, seat, other)):
            scene.sprites.append(Sprite(_HANDS_X + slot * (CARD_WIDTH - 1), y, card, is_face_down))
        x, is_to_act = _HANDS_X + 22, view.phase != OVER and other == view.seat
        name = narrator.names[other][:_LONGEST_NAME] + (" <" if is_to_act else "")
        scene.labels.append(Label(x, y + 1, name, bool(is_to_act)))
        scene.labels.append(Label(x, y + 2, narrator.tally(other)))
    return scene


def hand_in_sight(
    view: DrinkingState, whole: DrinkingState | None, seat: int, owner: int
) -> list[tuple[int, bool]]:
    """Each card of the owner's as `seat` knows it, and whether it lies face down."""
    is_open = bool(view.quick or view.phase == OVER)
    if whole is not None or view.phase == OVER:
        cards = (view if whole is None else whole).hands[owner]
    else:
        cards = view.pictures[owner] if owner == seat else view.last_shown[owner]
    is_known = is_open or seat >= 0 or whole is not None
    is_face_down = not is_open and owner != seat
    return [(card if is_known else UNSEEN, is_face_down) for card in cards[: view.hand]]


def cards_in_a_row(cards: Sequence[tuple[int, bool]], first_slot: int = 0) -> Scene:
    """Part or all of a hand, with each slot's number beneath it."""
    scene = Scene(CARD_WIDTH * len(cards), CARD_HEIGHT + 1, note_lines=0)
    for index, (card, is_face_down) in enumerate(cards):
        x, slot = index * CARD_WIDTH, first_slot + index
        scene.sprites.append(Sprite(x, 0, card, is_face_down, place=slot))
        scene.labels.append(Label(x + 2, CARD_HEIGHT, f"{slot + 1}"))
    return scene


def add_pyramid(scene: Scene, view: DrinkingState, whole: DrinkingState | None) -> None:
    for row in range(view.rows, 0, -1):
        y = 2 * (int(view.rows) - row)
        flips = [f for f in range(payoffs.flip_count(view)) if rules.row_of(view, f) == row]
        for place, flip in enumerate(flips):
            x = _PYRAMID_X + (row - 1) * CARD_WIDTH // 2 + place * CARD_WIDTH
            card = (view if whole is None else whole).pyramid[flip]
            scene.sprites.append(Sprite(x, y, card, flip > view.flip, place=flip))
        kind = "take" if rules.is_take_row(view, row) else "row"
        scene.labels.append(Label(0, y + 1, f"{kind} {row}", row == int(view.row)))
