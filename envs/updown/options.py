"""The options of Golf, Black Hole and levels. With several levels, an option may be a list."""

import functools
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pyragym.envs.core.options import find_option
from pyragym.envs.errors import did_you_mean, did_you_mean_path
from pyragym.envs.files import read_text
from pyragym.envs.solitaire.layout import Layout
from pyragym.envs.updown.level_files import (
    MOST_BYTES,
    SETTINGS,
    TOP,
    check_stock,
    check_top,
    read_level,
)
from pyragym.kit import Option, Options, UserError

TRIPEAKS = Layout(
    """\
   ?     ?     ?
  ? ?   ? ?   ? ?
 ? ? ? ? ? ? ? ? ?
o o o o o o o o o o
""",
    can_be_read_bottom_up=True,
)
GOLF = Layout("o o o o o o o\n" * 5)
BLACK_HOLE = Layout("o o o o o o o o o o o o o o o o o\n" * 3)


# The presets, as the levels that they are.
NAMED_LEVELS: dict[str, Options] = {
    "tripeaks": {"layout": TRIPEAKS.drawing},
    "tripeaks-wrap": {"layout": TRIPEAKS.drawing, "wrap": True},
    "golf": {"layout": GOLF.drawing},
    "golf-wrap": {"layout": GOLF.drawing, "wrap": True},
    "golf-strict": {"layout": GOLF.drawing, "dead_king": True},
    "black-hole": {"layout": BLACK_HOLE.drawing, "wrap": True, "ace_starts": True},
}


class _Text(Option):
    @property
    def allowed(self) -> str:
        return str(self.values[0])

    def check(self, value: object) -> Any:
        if not isinstance(value, str | os.PathLike):
            raise UserError(f"{self.name} cannot be {value!r:.60}; give {self.allowed}")
        return os.fspath(value)

    def parse(self, text: str) -> Any:
        return text


_LAYOUT = _Text("layout", "tripeaks", ("a level file, a folder of them, a preset or a drawing",))
_NAME = _Text("name", "tripeaks", ("any text, for titles",), affects_play=False)
_USUAL_LEVEL = NAMED_LEVELS[_LAYOUT.default] | {"name": _NAME.default}
LEVEL_OPTIONS = (_LAYOUT, TOP, *SETTINGS, _NAME)


def looks_like_levels(name: object) -> bool:
    """Whether this names a file, a folder or a list, or is a drawing; and is no mistyped preset."""
    if isinstance(name, str):
        return bool(re.search(r"[./\\\n]", name)) or os.path.lexists(name)
    return isinstance(name, os.PathLike) or _is_list(name)


def names_no_file(layout: object) -> bool:
    """Whether this is a preset's layout or a drawing, so that nothing is read to make its level."""
    if not isinstance(layout, str):
        return False
    return layout in NAMED_LEVELS or "\n" in layout or not layout.strip(" oO?")


def settings_of(level: Mapping[str, Any]) -> Options:
    """Every setting of a level, checked, with the stock as a number."""
    if isinstance(level.get("stock"), int):
        check_stock(level["stock"], level["layout"])  # its message says more than the option's
    settings = {each.name: each.check(level.get(each.name, each.default)) for each in SETTINGS}
    if settings["wrap"] and settings["dead_king"]:
        raise UserError("wrap lets an ace go on a king, and dead_king forbids it; set one to false")
    return settings | {"stock": check_stock(settings["stock"], level["layout"])}


def resolve_levels(changes: Mapping[str, Any]) -> Options:
    """The options of one level or of several, with each layout as its drawing."""
    for name in changes:
        find_option(LEVEL_OPTIONS, name)
    changes = dict(changes) if "layout" in changes else {**_USUAL_LEVEL, **changes}
    sources = _sources(changes.pop("layout"))
    for name, value in changes.items():
        if _is_list(value) and len(value) != len(sources):
            raise UserError(
                f"{name} has {len(value)} values for {len(sources)} levels; "
                "give one value, or one a level"
            )
    levels = [_level(source, _of_level(changes, index)) for index, source in enumerate(sources)]
    if len(levels) == 1:
        return levels[0]
    return {name: [level[name] for level in levels] for name in levels[0]}


def split_levels(options: Options) -> list[Options]:
    if not _is_list(options["layout"]):
        return [options]
    return [_of_level(options, index) for index in range(len(options["layout"]))]


def _is_list(value: object) -> bool:
    return isinstance(value, list | tuple)


def _of_level(options: Mapping[str, Any], index: int) -> Options:
    return {name: value[index] if _is_list(value) else value for name, value in options.items()}


def _sources(given: Any) -> list[str]:
    """With the files of each folder in its place."""
    sources: list[str] = []
    for source in map(_LAYOUT.check, given if _is_list(given) else [given]):
        is_folder = not names_no_file(source) and os.path.isdir(_path(source))  # noqa: PTH112
        files = _level_files(_path(source)) if is_folder else []
        if is_folder and not files:
            raise UserError(f"the folder {source} holds no level file, named like NAME.txt")
        sources += map(str, files or [source])
    if not sources:
        raise UserError("the list of levels is empty")
    return sources


def _path(source: str) -> Path:
    """Any text may come here. Path's own tests raise on an unknown ~user, or a name too long."""
    return Path(os.path.expanduser(source))  # noqa: PTH111


def _level_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*.[tT][xX][tT]")) if os.path.isdir(folder) else []  # noqa: PTH112


def _level(source: str, changes: Options) -> Options:
    """Changes come before what the level itself says."""
    level = _read(source)
    name = level.get("name") or _NAME.check(changes.get("name", "drawing"))
    try:
        top = check_top((level | changes).get("top", TOP.default), level["layout"])
        settings = settings_of(level | changes)
    except UserError as error:
        raise UserError(f"level {name}: {error}") from None
    return {"layout": level["layout"], "top": top, **settings, "name": name}


_read_drawing = functools.lru_cache(4096)(read_level)


def _read(source: str) -> Options:
    if source in NAMED_LEVELS:
        return NAMED_LEVELS[source] | {"name": source}
    if names_no_file(source):
        return _read_drawing(source)
    path = _path(source)
    if not os.path.exists(path):  # noqa: PTH110
        hint = did_you_mean_path(path, _level_files(path.parent))
        hint = hint or did_you_mean(source, NAMED_LEVELS)
        raise UserError(f"there is no level file {source[:200]!r}{hint}")
    text = read_text(path, MOST_BYTES)
    try:
        return read_level(text) | {"name": path.stem}
    except UserError as error:
        raise UserError(f"{source}, {error}") from None
