"""TriPeaks and its relatives as people meet them: as text, for drawing, and in words alone."""

from collections.abc import Sequence

from pyragym.envs.core.wording import CARD_NAMES, DECK, Names, when
from pyragym.envs.solitaire.appearance import (
    COLUMN_WIDTH,
    ROW_HEIGHT,
    add_layout,
    add_notes,
    add_stock,
    add_waste,
    draw_rows,
    gone_line,
    outcome,
)
from pyragym.envs.updown import rules
from pyragym.envs.updown.rules import stock_size
from pyragym.envs.updown.state import UpDownState, layout_of, level_of
from pyragym.kit import (
    CARD_HEIGHT,
    CARD_WIDTH,
    KING,
    Labels,
    Scene,
    Wording,
    bit_indices,
    card_name,
    format_deck,
    has_bit,
)


def describe(view: UpDownState) -> str:
    return "\n".join([describe_table(view), *gone_line(view.waste[: view.waste_size - 1])])


def describe_table(view: UpDownState) -> str:
    top = card_name(view.waste[view.waste_size - 1])
    piles = f"waste {top}   stock {stock_size(view)}{outcome(view)}"
    return "\n".join([*draw_rows(layout_of(view), view), "", piles])


def action_name(view: UpDownState, action: int) -> str:
    """`solve` names every move, so this spares the level, and reads fields by key: it is faster."""
    if has_bit(view["remaining"], action):
        return f"play {card_name(view['cards'][action])}"
    return "draw" if view["moves"] or stock_size(view) else "resign"  # only a first move resigns


_NARROWEST, _TERMINAL_WIDTH = 60, 80


def lay_out(
    view: UpDownState, whole: UpDownState | None, _seat: int, _names: Sequence[str]
) -> Scene:
    layout, level = layout_of(view), level_of(view)
    layout_width = layout.columns.max().item() * COLUMN_WIDTH + CARD_WIDTH
    width, piles_y = max(layout_width, _NARROWEST), (len(layout.row_sizes) + 1) * ROW_HEIGHT + 1
    scene = Scene(width, piles_y + CARD_HEIGHT + 1, note_lines=2, is_wide=width > _TERMINAL_WIDTH)
    add_layout(scene, layout, (width - layout_width) // 2, view, whole)
    middle, apart, stock = (width - CARD_WIDTH) // 2, 0, range(view.cursor, level.dealt)
    if level.dealt > level.slots + 1:
        apart = 9 if scene.is_wide else 6
        add_stock(scene, middle - apart, piles_y, view, stock, is_open=False)
    top = view.cards.tolist().index(view.waste[view.waste_size - 1])
    add_waste(scene, middle + apart, piles_y, view, view.waste_size, top)
    add_notes(scene, view, whole, stock)
    return scene


def _rules(view: UpDownState, _names: Names) -> list[str]:
    layout, towards = layout_of(view), "the row below it"
    if layout.below_top:
        top = layout.rows[bit_indices(layout.below_top)[0]]
        towards = f"the next row towards row {top}, counted from the top of the drawing"
    return [
        f"This is a solitaire of the TriPeaks and Golf kind. You win by removing all {layout.size} "
        "cards of the layout, and lose when no move is legal.",
        DECK,
        f"A card is covered by any that stand next to it, straight or aslant, in {towards}. It is "
        "free once they have gone.",
        *when(layout.face_down, "A face-down card turns face up when it becomes free."),
        "'play' moves a free card onto the waste, if it is one rank above or below the waste's top "
        "card.",
        f"King and ace are {'' if view.wrap else 'not '}neighbours.",
        *when(rules.is_dead(view, KING), "Nothing may be played on a king."),
        "'draw' turns the top card of the face-down stock onto the waste. The stock is never "
        "refilled.",
        f"You may {'not' if view.must_remove else 'also'} draw while a card can be played.",
    ]


def _in_sight(view: UpDownState) -> str:
    free = view.cards[bit_indices(rules.free_among(view, view.face_up, 0))]
    return f"{describe_table(view)}\nfree {format_deck(free) or '--'}"


def _position(view: UpDownState) -> str:
    beneath = format_deck(view.waste[: view.waste_size - 1])
    return f"{_in_sight(view)}\ngone, beneath the waste's top: {beneath or '--'}"


_LEGEND = (
    f"{CARD_NAMES} In the position, -- is an empty place and ?? is a face-down card. 'waste' is "
    "its top card, and 'stock' is the number of cards left to draw."
)

WORDING = Wording(rules=_rules, position=_position, in_sight=_in_sight, legend=_LEGEND)
_LABELS = Labels(
    options={  # not a level's layout, which could name a file
        "must_remove": "You must play a card if one fits",
        "wrap": "King and ace are neighbours",
        "dead_king": "Nothing goes on a king",
        "ace_starts": "The ace of spades starts the waste",
        "stock": "Cards in the stock",
    },
    switched_off={
        "must_remove": "You may draw though a card fits",
        "wrap": "King and ace are not neighbours",
        "dead_king": "A queen may go on a king",
        "ace_starts": "Any card starts the waste",
    },
    first_move="Tap a free card that is one higher or lower than the top of the waste.",
)
_PRESETS = {
    "tripeaks": ("TriPeaks", "the classic"),
    "tripeaks-wrap": ("Wrap-around TriPeaks", "king and ace are neighbours"),
    "golf": ("Golf", "the classic"),
    "golf-wrap": ("Wrap-around Golf", "king and ace are neighbours"),
    "golf-strict": ("Strict Golf", "nothing goes on a king"),
    "black-hole": ("Black Hole", "every card is in sight"),
    "level": ("A level of your own", "draw it here"),
}


def labels(family: str, title: str) -> Labels:
    own = {preset: words for preset, words in _PRESETS.items() if preset.startswith(family)}
    return _LABELS._replace(title=title, presets=own)
