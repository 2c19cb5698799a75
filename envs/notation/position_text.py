"""Reading a position as the player sees it, and saying why if it cannot occur."""

from collections.abc import Sequence

from pyragym.envs.compiled.intrinsics import bit_indices, has_bit
from pyragym.envs.core.card_words import TypedCard, lines_of_repeat, list_faults, read_card, surplus
from pyragym.envs.core.cards import DECK_SIZE
from pyragym.envs.errors import UserError
from pyragym.envs.games import Game
from pyragym.envs.notation.position_words import LAYOUT, Word, cards_among, rows_of, sort_words
from pyragym.envs.pyramid.rules import IDLE_PASS_LIMIT, UNLIMITED
from pyragym.envs.solitaire.position import Position
from pyragym.envs.solitaire.rules import ALL_SLOTS, SLOTS
from pyragym.envs.solitaire.typed_moves import name_slot
from pyragym.envs.solitaire.worlds import ways_to_have_gone

MOST_BYTES = 2**20


def read_position(game: Game, text: str) -> Position:
    if not isinstance(text, str):
        raise UserError(f"a position is text, not {type(text).__name__}")
    if len(text) > MOST_BYTES:
        raise UserError(f"the position is over the limit of {MOST_BYTES >> 20} MB")
    parts = sort_words(text, game.family.rules.STOCK_SIZE)
    is_pyramid = game.family.name == "pyramid"
    layout, remaining = _read_layout(game, parts.get(LAYOUT, []))
    for needed, example in (("waste", "waste: 7s"), ("stock", "stock: 23")):
        if needed not in parts:
            raise UserError(f"the {needed} is missing; add a line such as {example!r}")
    waste = [word.card() for word in cards_among(parts["waste"])]
    gone = list(filter(None, (word.card() for word in cards_among(parts.get("gone", [])))))
    stock = _read_stock(game, parts["stock"], len(waste))
    if faults := surplus(list(filter(None, [*layout, *waste, *stock, *gone]))):
        placed = ((read_card(word.text), word.line) for words in parts.values() for word in words)
        raise UserError(f"{list_faults(faults)}{lines_of_repeat(placed)}")
    if (waste and waste[0] is None) or not (waste or is_pyramid):
        raise UserError("the top of the waste is face up, so name it first, as in 'waste: 7s'")

    cursor, emptied = DECK_SIZE - len(stock), bit_indices(ALL_SLOTS & ~remaining)
    cards = [*layout, *[None] * (cursor - SLOTS), *stock]
    in_play = waste if is_pyramid else waste[:1]
    gone += filter(None, waste[len(in_play) :])
    first_waste = cursor - len(in_play)
    if first_waste < SLOTS:
        raise UserError(
            f"the stock and the waste hold {len(stock) + len(waste)} cards; 24 are dealt"
        )
    cards[first_waste:cursor] = in_play[::-1]
    emptied += range(SLOTS, first_waste)
    if len(gone) > len(emptied):
        raise UserError(
            f"{len(gone)} cards are named as gone, but with this layout and stock only "
            f"{len(emptied)} can have gone"
        )
    for place, card in zip(emptied, gone, strict=False):
        cards[place] = card
    if not is_pyramid:
        _read_redeals(game, parts)
        return Position(game, tuple(cards), remaining, cursor, top=first_waste)
    remaining |= (1 << DECK_SIZE) - (1 << first_waste)
    redeals, idle = _read_redeals(game, parts)
    idle = int(not emptied) if idle is None else idle
    position = Position(game, tuple(cards), remaining, cursor, 0, redeals, idle)
    ways_to_have_gone(position)  # refuses cards that cannot have left in pairs
    return position


def _read_layout(game: Game, words: Sequence[Word]) -> tuple[list[TypedCard | None], int]:
    cards = [None if word.is_gap else word.card() for word in words[: 2 * SLOTS]]
    if len(words) != SLOTS:
        raise UserError(
            f"the layout has {len(words)} places, and needs {SLOTS}: rows of "
            f"{', '.join(map(str, game.family.rules.ROW_SIZES))}, with - for a card that has gone"
            + "; put 'waste:' and 'stock:' before those piles"
            * (len(words) > SLOTS)
        )
    sizes = tuple(len(row) for row in rows_of(words))
    if len(sizes) in (4, 7) and len(set(sizes)) > 1 and sizes != game.family.rules.ROW_SIZES:
        raise words[0].refusal(
            f"the rows hold {', '.join(map(str, sizes))} places, and those of {game.preset} hold "
            f"{', '.join(map(str, game.family.rules.ROW_SIZES))}, from the top"
        )
    remaining = sum(1 << slot for slot, word in enumerate(words) if not word.is_gap)
    # A lone name among face-down cards is likelier a slip than knowledge.
    is_all_known = all(cards[slot] for slot in bit_indices(remaining))
    for slot, (word, card) in enumerate(zip(words, cards, strict=True)):
        covers, where = (
            bit_indices(game.family.rules.COVERS[slot] & remaining),
            name_slot(game, slot),
        )
        is_face_up = game.family.name == "pyramid" or not covers
        if not has_bit(remaining, slot):
            if covers:
                raise word.refusal(f"{where} has gone, but {name_slot(game, covers[0])} lies on it")
        elif card is None and is_face_up:
            raise word.refusal(f"{where} must be face up; name it, or write - if it has gone")
        elif card is not None and not (is_face_up or is_all_known):
            raise word.refusal(
                f"{where} is still covered, so it is face down; write ? for {card}, "
                "or name every face-down card"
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
    if not counts and SLOTS + waste_size + len(words) == DECK_SIZE:  # so this is the whole stock
        counts = [Word(str(len(words)), words[0].line)]
    if len(counts) != 1:
        raise words[0].refusal("give the stock's count once, in brackets, as in 'stock: 7 (24)'")
    size = counts[0].number("the stock's count", game.family.rules.STOCK_SIZE)
    known = [word.card() for word in words if word is not counts[0]]
    if len(known) > size:
        raise words[0].refusal(f"the stock has a count of {size}, but {len(known)} cards are named")
    if size and game.options.get("open_stock") and not any(known[:1]):
        raise words[0].refusal(
            f"the stock's top card lies face up, so name it, as in 'stock: 7s ({size})'; "
            "if yours lies face down, add --rule open_stock=false"
        )
    return [*known, *[None] * (size - len(known))]


def _read_redeals(game: Game, parts: dict[str, list[Word]]) -> tuple[int, int | None]:
    allowed, idle = game.options.get("redeals", 0), None
    for name in ("redeals", "idle passes"):
        for word in parts.get(name, [])[1:]:
            raise word.refusal(f"give one number for the {name}, not also {word.text[:20]!r}")
    for word in parts.get("idle passes", []):
        idle = word.number("the idle passes", IDLE_PASS_LIMIT)
    if allowed == "unlimited":
        return UNLIMITED, idle
    for word in parts.get("redeals", []):
        return word.number(f"the redeals left in {game}", allowed), idle
    return allowed, idle
