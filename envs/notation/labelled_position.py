"""Reading a position as the player sees it, and saying why if it cannot occur."""

from collections.abc import Sequence

from pyragym.envs.compiled.bits import bit_indices, has_bit
from pyragym.envs.core.card_words import (
    TypedCard,
    Word,
    lines_of_repeat,
    list_faults,
    read_card,
    surplus,
)
from pyragym.envs.errors import UserError
from pyragym.envs.games import TELLING_LAYOUTS, Game
from pyragym.envs.notation.position_words import LAYOUT, cards_among, rows_of, sort_words
from pyragym.envs.solitaire.position import Position, TypedPosition


def read_labelled(game: Game, text: str) -> Position:
    parts = sort_words(text, game.notation)
    layout, remaining = _read_layout(game, parts.get(LAYOUT, []))
    if game.notation.stock_size == 0:
        parts.setdefault("stock", [])
    for needed, example in (
        ("waste", "waste: 7s"),
        ("stock", f"stock: {game.notation.stock_size}"),
    ):
        if needed not in parts:
            raise UserError(f"the {needed} is missing; add a line such as {example!r}")
    waste = [word.card() for word in cards_among(parts["waste"])]
    gone = list(filter(None, (word.card() for word in cards_among(parts.get("gone", [])))))
    stock = _read_stock(game, parts["stock"], len(waste))
    if faults := surplus(list(filter(None, [*layout, *waste, *stock, *gone]))):
        placed = ((read_card(word.text), word.line) for words in parts.values() for word in words)
        raise UserError(f"{list_faults(faults)}{lines_of_repeat(placed)}")
    if waste and waste[0] is None:
        raise UserError("the top of the waste is face up, so name it first, as in 'waste: 7s'")
    typed = TypedPosition(layout, remaining, waste, stock, gone, parts)
    return game.notation.position.of_typed(game, typed)


def _read_layout(game: Game, words: Sequence[Word]) -> tuple[list[TypedCard | None], int]:
    layout = game.notation.layout
    cards = [None if word.is_gap else word.card() for word in words[: 2 * layout.size]]
    if len(words) != layout.size:
        hint = "; put 'waste:' and 'stock:' before those piles" if len(words) > layout.size else ""
        raise UserError(
            f"the layout has {len(words)} places, and needs {layout.size}: rows of "
            f"{', '.join(map(str, layout.row_sizes))}, with - for a card that has gone{hint}"
        )
    sizes = tuple(len(row) for row in rows_of(words))
    is_drawn = any(
        len(sizes) == len(known.row_sizes) for known in (layout, *TELLING_LAYOUTS.values())
    )
    if is_drawn and len(set(sizes)) > 1 and sizes != layout.row_sizes:
        raise words[0].refusal(
            f"the rows hold {', '.join(map(str, sizes))} places, and those of {game} hold "
            f"{', '.join(map(str, layout.row_sizes))}, from the top"
        )
    remaining = sum(1 << slot for slot, word in enumerate(words) if not word.is_gap)
    face_down = [cards[s] for s in bit_indices(remaining) if not layout.is_face_up(s, remaining)]
    # A lone name among many face-down cards is likelier a slip than knowledge.
    has_lone_name = len(face_down) > 3 and face_down.count(None) == len(face_down) - 1
    for slot, (word, card) in enumerate(zip(words, cards, strict=True)):
        covers, where = bit_indices(layout.covers[slot] & remaining), layout.name_slot(slot)
        is_face_up = layout.is_face_up(slot, remaining)
        if not has_bit(remaining, slot):
            if covers:
                raise word.refusal(
                    f"{where} has gone, but {layout.name_slot(covers[0])} lies on it"
                )
        elif card is None and is_face_up:
            raise word.refusal(f"{where} must be face up; name it, or write - if it has gone")
        elif card is not None and has_lone_name and not is_face_up:
            raise word.refusal(
                f"{where} is still covered, so it is face down; write ? for {card}, "
                "or name more of the face-down cards"
            )
    return cards, remaining


def _read_stock(game: Game, words: Sequence[Word], waste_size: int) -> list[TypedCard | None]:
    """A count, and any cards that are known from the top: "23", "7s 24" or "7 9 (24)"."""
    words = [word for word in cards_among(words) if word.text.lower() not in ("cards", "left")]
    if not words:
        return []
    counts = [word for word in words if word.text.startswith("(")]
    # A number that is too low to count the other words is a rank.
    counts = counts or [w for w in words if w.text.isdecimal() and float(w.text) >= len(words) - 1]
    is_whole_stock = game.notation.layout.size + waste_size + len(words) == game.notation.dealt
    if not counts and is_whole_stock:
        counts = [Word(str(len(words)), words[0].line)]
    if len(counts) != 1:
        raise words[0].refusal("give the stock's count once, in brackets, as in 'stock: 7 (24)'")
    size = counts[0].number("the stock's count", game.notation.stock_size)
    known = [word.card() for word in words if word is not counts[0]]
    if len(known) > size:
        raise words[0].refusal(f"the stock has a count of {size}, but {len(known)} cards are named")
    return [*known, *[None] * (size - len(known))]
