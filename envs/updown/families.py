"""The two kinds of family on TriPeaks' rule whose states carry their level."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pyragym.envs.core.options import find_option, spell
from pyragym.envs.updown.level_files import SETTINGS, TOP, count_cards
from pyragym.envs.updown.options import (
    NAMED_LEVELS,
    resolve_levels,
    settings_of,
    split_levels,
)
from pyragym.kit import Options, Solitaire


@dataclass(frozen=True, eq=False, kw_only=True)
class FixedLayout(Solitaire):
    """Its spaces are no larger than its layout needs."""

    def resolve(self, preset: str, changes: Mapping[str, Any]) -> Options:
        for name in changes:
            find_option(SETTINGS, name)
        return settings_of({**NAMED_LEVELS[preset], **changes})


@dataclass(frozen=True, eq=False, kw_only=True)
class AnyLayout(Solitaire):
    """The layout is an option, and the spaces have room for any."""

    def resolve(self, preset: str, changes: Mapping[str, Any]) -> Options:
        return resolve_levels(changes)

    def variants(self, options: Options) -> list[Options]:
        return split_levels(options)

    def title(self, preset: str, options: Options, changes: Options) -> str:
        levels = split_levels(options)
        if len(levels) > 1:
            names = [level["name"] for level in levels]
            listed = names if len(names) <= 3 else [*names[:2], f"{len(names) - 2} more"]
            return f"levels {', '.join(listed[:-1])} and {listed[-1]}"
        flags = {each.name: True for each in SETTINGS if options[each.name] is True}
        shown = {"cards": count_cards(options["layout"]), "stock": options["stock"], **flags}
        if options["top"] != TOP.default:
            shown["top"] = options["top"]
        return super().title(f"{preset} {options['name']}", options, shown)

    def differences(self, made_for: Options, options: Options) -> list[str]:
        """A policy that has learned several levels is meant for others too."""
        if isinstance(made_for.get("layout"), list):
            return []
        if made_for.get("layout") != options["layout"]:
            return [f"the layout of {spell(made_for.get('name'))}"]
        return super().differences(made_for, options)
