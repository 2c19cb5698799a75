"""A scene as text, with boxed cards."""

import dataclasses
import itertools
import os
import shutil
import textwrap
from typing import TextIO

from pyragym.envs.core.cards import UNSEEN
from pyragym.envs.core.scene import CARD_WIDTH, EMPTY, Scene, Sprite, face

_RED, _BLACK, _BACK, _BOLD, _FAINT = "38;5;160;48;5;231", "38;5;16;48;5;231", "38;5;26", "1", "2"
_NARROW_CARD = 4
_TO_ASCII = str.maketrans("╭╮╰╯─│┄┆▒░♣♦♥♠", "++++-|.:#/cdhs")


def draw_text(scene: Scene, colour: bool = False) -> str:
    card_width = _NARROW_CARD if scene.is_wide else CARD_WIDTH
    width = max([scene.width, *(label.x + len(label.text) for label in scene.labels)])
    grid = [[(" ", "")] * width for _ in range(scene.height)]

    def put(x: int, y: int, text: str, style: str) -> None:
        x = x * card_width // CARD_WIDTH
        grid[y][x : x + len(text)] = [(char, style if colour else "") for char in text]

    for sprite in scene.sprites:
        lines, style = _card(sprite, card_width - 2)
        for offset, line in enumerate(lines):
            put(sprite.x, sprite.y + offset, line, style)
    for label in scene.labels:
        put(label.x, label.y, label.text, _BOLD if label.is_strong else "")
    table = "\n".join(_join(row) for row in grid).rstrip("\n")
    return "\n".join([table, *scene.notes])


def for_stream(scene: Scene, stream: TextIO) -> str:
    """In colour on a terminal, and in plain letters where the stream cannot take the signs."""
    scene = dataclasses.replace(scene, notes=[wrapped(note, stream) for note in scene.notes])
    text = draw_text(scene, colour=stream.isatty() and not os.environ.get("NO_COLOR"))
    encoding = stream.encoding or "utf-8"
    if not encoding.lower().startswith("utf"):
        text = text.translate(_TO_ASCII).encode(encoding, "backslashreplace").decode(encoding)
    return text


def wrapped(line: str, stream: TextIO) -> str:
    """Broken between words, where a terminal would break it anywhere. A pipe gets it whole."""
    width = shutil.get_terminal_size().columns
    if len(line) <= width or not stream.isatty():
        return line
    return textwrap.fill(line, width, subsequent_indent="    ", break_on_hyphens=False)


def _card(sprite: Sprite, inside: int) -> tuple[list[str], str]:
    def boxed(top: str, bottom: str, across: str = "─", down: str = "│") -> list[str]:
        edge = across * inside
        return [f"╭{edge}╮", f"{down}{top}{down}", f"{down}{bottom}{down}", f"╰{edge}╯"]

    if sprite.card == EMPTY:
        return boxed(" " * inside, " " * inside, "┄", "┆"), _FAINT
    if sprite.card == UNSEEN:
        return boxed("▒" * inside, "▒" * inside), _BACK
    rank, suit, is_red = face(sprite.card)
    rank, fill = "T" if len(rank) >= inside else rank, "░" if sprite.is_face_down else " "
    upper, lower = (suit, rank + suit) if sprite.shows_lower_half else (rank + suit, suit)
    lines = boxed(upper.ljust(inside, fill), lower.rjust(inside, fill))
    return lines, _BACK if sprite.is_face_down else _RED if is_red else _BLACK


def _join(row: list[tuple[str, str]]) -> str:
    runs = itertools.groupby(row, key=lambda cell: cell[1])
    texts = ((style, "".join(char for char, _ in cells)) for style, cells in runs)
    return "".join(
        f"\x1b[{style}m{text}\x1b[0m" if style else text for style, text in texts
    ).rstrip()
