"""What a player knows, as arrays: on one fixed layout, or with the level described too."""

import functools

import numpy as np

from pyragym import kit
from pyragym.envs.compiled.simd import FACE_DOWN, write_bits, write_ranks, write_run
from pyragym.envs.solitaire.layout import MOST_SLOTS
from pyragym.envs.updown.level_files import MOST_COLUMNS
from pyragym.envs.updown.rules import free_among, stock_size, top_rank
from pyragym.envs.updown.state import UpDownState, level_of
from pyragym.kit import RANKS


@functools.cache
def compact_encoding(slots: int, most_stock: int) -> kit.Encoding:
    fields = (
        kit.Field("layout", slots, FACE_DOWN),
        kit.Field("waste_top", 1, RANKS),
        kit.Field("stock_size", 1, max(most_stock, 1)),  # Gymnasium warns of a range with no width
        kit.Field("unseen", RANKS, 4),
    )
    layout_at, top_at, stock_at, unseen_at = kit.offsets(fields)

    @kit.inline
    def write_compact(state: UpDownState, _seat: int, out: kit.Array) -> None:
        face_down = state.remaining & ~state.face_up
        write_ranks(out, layout_at, slots, state.cards, state.face_up, face_down)
        out[top_at] = top_rank(state)
        out[stock_at] = stock_size(state)
        write_run(out, unseen_at, RANKS, state.unseen, 1)

    return kit.Encoding(
        fields, write_compact, "compact", np.int8, (compact_encoding, (slots, most_stock))
    )


@functools.cache
def table_encoding(slots: int, most_stock: int) -> kit.Encoding:
    """What is in sight at this moment."""
    fields = (
        kit.Field("layout", slots * RANKS),
        kit.Field("face_down", slots),
        kit.Field("fits", slots),
        kit.Field("waste_top", RANKS),
        kit.Field("stock_size", 1),
    )
    layout_at, face_down_at, fits_at, top_at, stock_at = kit.offsets(fields)

    @kit.inline
    def write_table(state: UpDownState, _seat: int, out: kit.Array) -> None:
        face_up = int(state.face_up)
        while face_up:
            slot = kit.lowest_bit(face_up)
            out[layout_at + slot * RANKS + kit.rank_of(state.cards[slot]) - 1] = 1
            face_up = kit.without_lowest(face_up)
        write_bits(out, face_down_at, slots, state.remaining & ~state.face_up)
        write_bits(out, fits_at, slots, state.legal)
        out[top_at + top_rank(state) - 1] = 1
        out[stock_at] = stock_size(state) / max(most_stock, 1)

    return kit.Encoding(
        fields, write_table, "table", np.float32, (table_encoding, (slots, most_stock))
    )


@functools.cache
def float_encoding(slots: int, most_stock: int) -> kit.Encoding:
    """The table, and the count of the unseen cards."""
    table = table_encoding(slots, most_stock)
    write_table, unseen_at = table.write, table.size

    @kit.inline
    def write_float(state: UpDownState, seat: int, out: kit.Array) -> None:
        write_table(state, seat, out)
        for index in range(RANKS):
            out[unseen_at + index] = state.unseen[index + 1] / 4

    fields = (*table.fields, kit.Field("unseen", RANKS))
    return kit.Encoding(
        fields, write_float, "float", np.float32, (float_encoding, (slots, most_stock))
    )


@functools.cache
def with_level(encoding: kit.Encoding) -> kit.Encoding:
    """The same, followed by what tells one level from another."""
    tops = (MOST_SLOTS - 1, MOST_SLOTS - 1, MOST_COLUMNS - 1)
    is_scaled = encoding.dtype is np.float32
    most_beneath, last_row, last_column = (1, 1, 1) if is_scaled else tops
    beneath_unit, row_unit, column_unit = tops if is_scaled else (1, 1, 1)
    fields = (
        *encoding.fields,
        kit.Field("free", MOST_SLOTS),
        kit.Field("beneath", MOST_SLOTS, most_beneath),
        kit.Field("row", MOST_SLOTS, last_row),
        kit.Field("column", MOST_SLOTS, last_column),
        kit.Field("wrap", 1),
        kit.Field("must_remove", 1),
    )
    free_at, beneath_at, row_at, column_at, wrap_at, must_remove_at = kit.offsets(fields)[-6:]
    write_cards = encoding.write

    @kit.inline
    def write_with_level(state: UpDownState, seat: int, out: kit.Array) -> None:
        level = level_of(state)
        write_cards(state, seat, out)
        write_bits(out, free_at, MOST_SLOTS, free_among(state, state.face_up, 0))
        write_run(out, beneath_at, MOST_SLOTS, level.beneath, 0)
        write_run(out, row_at, MOST_SLOTS, level.rows, 0)
        write_run(out, column_at, MOST_SLOTS, level.columns, 0)
        for slot in range(MOST_SLOTS if is_scaled else 0):
            out[beneath_at + slot] /= beneath_unit
            out[row_at + slot] /= row_unit
            out[column_at + slot] /= column_unit
        out[wrap_at], out[must_remove_at] = state.wrap, state.must_remove

    return kit.Encoding(
        fields, write_with_level, encoding.name, encoding.dtype, (with_level, (encoding,))
    )


def encodings(slots: int, most_stock: int) -> tuple[kit.Encoding, ...]:
    kinds = float_encoding, compact_encoding, table_encoding
    return tuple(kind(slots, most_stock) for kind in kinds)
