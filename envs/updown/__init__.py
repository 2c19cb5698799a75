"""TriPeaks, Golf, Black Hole and levels: a card goes on one that is a rank up or down."""

import functools
from typing import Any

from pyragym.envs.core.cards import ACE_OF_SPADES
from pyragym.envs.solitaire.family import write_ending
from pyragym.envs.solitaire.layout import MOST_SLOTS, Layout
from pyragym.envs.solitaire.position import Notation
from pyragym.envs.updown import appearance, observation, options, rules
from pyragym.envs.updown.families import AnyLayout, FixedLayout
from pyragym.envs.updown.level_files import SETTINGS, TOP
from pyragym.envs.updown.options import LEVEL_OPTIONS
from pyragym.envs.updown.position import UpDownMoves, UpDownPosition
from pyragym.envs.updown.state import (
    FIRST_TABLE_BYTE,
    LevelState,
    UpDownState,
    full_stock,
    write_level,
)
from pyragym.kit import Array, Endings, Option, Options, Solitaire, inline

_drawn = functools.lru_cache(1024)(Layout)


def _layout_of(level: Options) -> Layout:
    return _drawn(level["layout"], None if level["top"] == TOP.default else level["top"] - 1)


@inline
def _write_ending(state: UpDownState, row: int, counts: Array, flags: Array) -> None:
    write_ending(state, row, counts, flags)
    counts[1, row, 0] = state.longest_run


_SHARED: dict[str, Any] = {
    "rules_version": rules.RULES_VERSION,
    "start": rules.start,
    "step": rules.step,
    "hide": rules.hide,
    "taken_by": rules.removed_by,
    "suits_matter": False,
    "typed_moves": UpDownMoves,
    "seen_places": rules.seen_places,
    "endings": Endings(("cards_left", "longest_run"), ("is_success",), _write_ending),
    "describe": appearance.describe,
    "action_name": appearance.action_name,
    "lay_out": appearance.lay_out,
    "wording": appearance.WORDING,
}


def _notation(layout: Layout, draw: int, options: Options) -> Notation:
    stock = options.get("stock", full_stock(layout))
    ace = ACE_OF_SPADES if options.get("ace_starts") else None
    return Notation(layout, stock, UpDownPosition, draw, layout.size + 1 + stock, ace)


def _configure(state: LevelState, layout: Layout, draw: int, options: Options) -> None:
    state.wrap, state.must_remove = options["wrap"], options["must_remove"]
    state.level.ace_starts, state.level.dead_king = options["ace_starts"], options["dead_king"]
    write_level(state.level, layout, options["stock"], draw)


def _fixed(layout: Layout) -> dict[str, Any]:
    """The parts of a family that follow from its layout."""
    return {
        "action_count": layout.size + 1,
        "encodings": observation.encodings(layout.size, full_stock(layout)),
        "notation": functools.partial(_notation, layout, layout.size),
    }


def _relative(name: str, layout: Layout, presets: dict[str, Options]) -> FixedLayout:
    return FixedLayout(
        name=name,
        labels=appearance.labels(name, name.replace("-", " ").title()),
        state=LevelState,
        busy_bytes=FIRST_TABLE_BYTE,
        options=SETTINGS,
        presets=presets,
        configure=lambda state, options: _configure(state, layout, layout.size, options),
        **_fixed(layout),
        **_SHARED,
    )


TRIPEAKS = Solitaire(
    name="tripeaks",
    labels=appearance.labels("tripeaks", "TriPeaks"),
    state=UpDownState,
    options=(Option("wrap", False), Option("must_remove", False)),
    presets={"tripeaks": {}, "tripeaks-wrap": {"wrap": True}},
    **_fixed(options.TRIPEAKS),
    **_SHARED,
)
GOLF = _relative(
    "golf",
    options.GOLF,
    {"golf": {}, "golf-wrap": {"wrap": True}, "golf-strict": {"dead_king": True}},
)
BLACK_HOLE = _relative(
    "black-hole", options.BLACK_HOLE, {"black-hole": {"wrap": True, "ace_starts": True}}
)
LEVEL = AnyLayout(
    name="level",
    labels=appearance.labels("level", "Levels"),
    state=LevelState,
    options=LEVEL_OPTIONS,
    presets={"level": {}},
    configure=lambda state, level: _configure(state, _layout_of(level), MOST_SLOTS, level),
    action_count=MOST_SLOTS + 1,
    encodings=tuple(map(observation.with_level, observation.encodings(MOST_SLOTS, MOST_SLOTS - 1))),
    notation=lambda level: _notation(_layout_of(level), MOST_SLOTS, level),
    **_SHARED,
)
