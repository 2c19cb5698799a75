"""Klondike as people meet it: as text, laid out for drawing, and in words alone."""

import functools
from collections.abc import Sequence

from pyragym import kit
from pyragym.envs.core.wording import CARD_NAMES, Names, when
from pyragym.envs.klondike import rules
from pyragym.envs.klondike.card_sets import CLUBS
from pyragym.envs.klondike.rules import DRAW, PILE_PLACES, PILES, SUITS, KlondikeState
from pyragym.envs.solitaire.appearance import add_notes, add_stock, add_waste, outcome
from pyragym.kit import CARD_HEIGHT, CARD_WIDTH, EMPTY, Scene, Sprite, bit_indices, format_deck

# The places of the outlines of empty piles and foundations. The stock's comes before them.
FIRST_PILE = kit.DECK_SIZE + 1
FIRST_FOUNDATION = FIRST_PILE + PILES


def _places(view: KlondikeState, cards: int) -> list[int]:
    return [rules.place_of(view, card, 0) for card in bit_indices(cards)]


def pile(view: KlondikeState, number: int) -> list[int]:
    """Its places, top last. In a view that has just been stepped, an unseen card may head it."""
    face_down = bit_indices(rules.face_down_places(view) & PILE_PLACES[number])
    if view.runs[number] == 1 << kit.UNSEEN:
        return bit_indices(view.remaining & PILE_PLACES[number])
    return face_down + _places(view, view.runs[number])[::-1]


def foundation(view: KlondikeState, suit: int) -> list[int]:
    return _places(view, view.home & CLUBS << suit)


def stock_and_waste(view: KlondikeState) -> tuple[list[int], list[int]]:
    """The places of the stock, top first, and of the waste, top last."""
    return bit_indices(rules.stock_places(view)), bit_indices(rules.waste_places(view))


def in_reach(view: KlondikeState) -> list[int]:
    """The places in the waste and the stock whose cards may be played."""
    return sorted(_places(view, rules.stock_in_reach(view, view.spread_stock)))


def taken_by(view: KlondikeState, action: int) -> int:
    """Only the card that is picked up, and not those that lie on it."""
    return 0 if action == DRAW else 1 << rules.place_of(view, rules.card_moved(view, action), 0)


def put_on(view: KlondikeState, action: int) -> int:
    if action == DRAW:
        return kit.NOWHERE
    if action < SUITS:
        return [FIRST_FOUNDATION + action, *foundation(view, action)][-1]
    number = rules.pile_for(view, action)
    return [FIRST_PILE + number, *pile(view, number)][-1]


def action_name(view: KlondikeState, action: int) -> str:
    if action == DRAW:
        return "resign" if view.spread_stock else "draw" if rules.stock_places(view) else "redeal"
    card, target = kit.card_name(rules.card_moved(view, action)), put_on(view, action)
    if action < SUITS:
        return f"home {card}"
    onto = kit.card_name(view.cards[target]) if target < kit.DECK_SIZE else "empty"
    return f"move {card} to {onto}"


def describe(view: KlondikeState, recalls: bool = True) -> str:
    """Without `recalls`, it has only what is in sight."""

    def listed(places: Sequence[int]) -> str:
        return format_deck(view.cards[list(places)]) or "--"

    stock, waste = stock_and_waste(view)
    recalls = recalls or view.spread_stock
    seen = [place for place in stock if recalls and place < view.seen]
    redeals = "unlimited" if view.redeals_left == rules.UNLIMITED else view.redeals_left
    lines = [
        f"foundations {' '.join(listed(foundation(view, suit)[-1:]) for suit in range(SUITS))}",
        *(f"pile {number + 1}: {listed(pile(view, number))}" for number in range(PILES)),
        f"stock {listed(seen) if seen or not stock else '??'} ({len(stock)})",
        f"waste {listed(waste[::-1] if recalls else waste[-1:])} ({len(waste)})",
        f"in reach {listed(in_reach(view))}" if view.spread_stock else f"redeals {redeals}",
        f"idle moves left {rules.idle_limit(view) - view.idle}{outcome(view)}",
    ]
    return "\n".join(lines)


_COLUMN = CARD_WIDTH + 1
_FACE_UP_STEP = CARD_HEIGHT // 2  # which leaves a card's name in sight
_PILE_ROWS = CARD_HEIGHT + (kit.KING - 1) * _FACE_UP_STEP + 1  # for the longest run, and a back
_USUAL_PILE_ROWS = 16
_SPREAD_ROWS = CARD_HEIGHT + 2 * _FACE_UP_STEP + 1
_WARNING_MOVES = 10


def lay_out(
    view: KlondikeState, whole: KlondikeState | None, _seat: int, _names: Sequence[str]
) -> Scene:
    top, (stock, waste) = _SPREAD_ROWS if view.spread_stock else 0, stock_and_waste(view)
    piles_top = top + CARD_HEIGHT + 1
    scene = Scene(PILES * _COLUMN - 1, piles_top + _PILE_ROWS, note_lines=3)
    scene.usual_height = piles_top + _USUAL_PILE_ROWS
    for suit in range(SUITS):
        x = (PILES - SUITS + suit) * _COLUMN
        cards = [Sprite(x, top, view.cards[place], place=place) for place in foundation(view, suit)]
        scene.sprites += cards or [Sprite(x, top, EMPTY, place=FIRST_FOUNDATION + suit)]
    for number in range(PILES):
        _add_pile(scene, number, piles_top, view, (view if whole is None else whole).cards)
    if view.spread_stock:  # in threes, as the draws after a redeal would lay them
        for index, place in enumerate(waste + stock):
            x, y = index // 3 * CARD_WIDTH, index % 3 * _FACE_UP_STEP
            scene.sprites.append(Sprite(x, y, view.cards[place], place=place))
        if view.draw > 1 and stock + waste:
            scene.notes.append(f"in reach: {format_deck(view.cards[in_reach(view)])}")
    else:
        add_stock(scene, 0, 0, view, stock, is_open=False)
        add_waste(scene, _COLUMN + 2, 0, view, len(waste), waste[-1] if waste else None)
        if len(waste) > 1:
            scene.notes.append(f"waste, top first: {format_deck(view.cards[waste[::-1]])}")
        if 0 < view.redeals < rules.UNLIMITED:
            scene.notes.append(f"redeals left: {view.redeals_left}")
    add_notes(scene, view, None if view.spread_stock else whole, stock)
    idle_left = rules.idle_limit(view) - view.idle
    if idle_left == 0:
        scene.notes[-1] += f", after {view.idle} moves without progress"
    elif view.legal and view.idle >= _WARNING_MOVES:
        scene.notes[-1] += f"; moves left without progress: {idle_left}"
    return scene


def _add_pile(scene: Scene, number: int, y: int, view: KlondikeState, cards: kit.Array) -> None:
    """The face-down cards of a very long pile close up."""
    x, places = number * _COLUMN, pile(view, number)
    face_down = rules.count_face_down(view, number)
    room = _PILE_ROWS - CARD_HEIGHT - (len(places) - face_down - 1) * _FACE_UP_STEP
    if not places:
        scene.sprites.append(Sprite(x, y, EMPTY, place=FIRST_PILE + number))
    for index, place in enumerate(places):
        scene.sprites.append(Sprite(x, y, cards[place], index < face_down, place=place))
        y += _FACE_UP_STEP if index >= face_down else face_down - index <= room


def _rules(view: KlondikeState, _names: Names) -> list[str]:
    turned = "the top card" if view.draw == 1 else f"{view.draw} cards, one by one, from the top"
    redeal = "the waste becomes the stock again, in its first order"
    redeal += "" if view.redeals == rules.UNLIMITED else ", while a redeal is left"
    return [
        "This is Klondike solitaire. The deck has 52 cards, four of each rank. You win by taking "
        "them all home to the four foundations, each of one suit, from the ace up to the king.",
        "'home' takes the last card of a pile, or the waste's top, to its foundation.",
        "'move' puts a card on the last card of a pile, which must be one rank higher and of the "
        "other colour. Only a king goes to an empty pile. You may move the waste's top, a "
        "foundation's top, or any face-up card of a pile with all that lie on it.",
        "Where two piles would take a card, it goes to the left one, and can then move across.",
        "A face-down card turns up as soon as nothing lies on it.",
        f"A draw moves {turned} of the stock onto the waste.",
        f"When the stock is empty, {redeal}." if view.redeals else "The stock is never refilled.",
        *when(
            view.spread_stock,
            "The stock lies face up, and you never draw yourself. Any card that draws could bring "
            "to the top is in reach, and playing it makes those draws.",
        ),
        f"You lose when no move is legal, or after {rules.idle_limit(view)} idle moves with no "
        "progress between them. Progress is drawing a card for the first time, or moving one "
        "from where it was dealt. Any other move is idle, unless it takes a card home.",
    ]


_LEGEND = (
    f"{CARD_NAMES} Hearts and diamonds are red. In the position, -- is an empty place and ?? is a "
    "card that you have not seen. A foundation is given by its top card. A pile is listed "
    "with its last card last. The stock and the waste are listed from the top, with their sizes."
)

WORDING = kit.Wording(
    rules=_rules, in_sight=functools.partial(describe, recalls=False), legend=_LEGEND
)
LABELS = kit.Labels(
    "Klondike",
    presets={
        "klondike-classic": ("Klondike", "draw three, and redeal freely"),
        "klondike-draw1": ("Easy Klondike", "any card of the stock may be played"),
        "klondike": ("Spread Klondike", "draw three, with the stock face up"),
    },
    options={
        "draw": "Cards in a draw",
        "redeals": "Redeals",
        "spread_stock": "The stock lies face up",
    },
    switched_off={"spread_stock": "The stock lies face down"},
    first_move="Build down in red and black, and up from the aces. Tap a card, or drag it.",
)
