"""Pictures of single cards."""

import functools
from pathlib import Path

import matplotlib
from PIL import Image, ImageDraw, ImageFont

from pyragym.envs.core.cards import UNSEEN, rank_of
from pyragym.envs.core.scene import EMPTY, face

WIDTH, HEIGHT = 68, 96
_ZOOM = 3  # drawn larger and then shrunk, for smooth edges
_RED, _BLACK, _BLUE, _GOLD = "#c4161c", "#16161a", "#24469c", "#f7e7b4"
_COURTS = {11: "♞", 12: "♛", 13: "♚"}

# The pips of each number: how far down are the pairs, and the single ones in the middle.
_PIPS = {
    2: ((), (0, 1)),
    3: ((), (0, 0.5, 1)),
    4: ((0, 1), ()),
    5: ((0, 1), (0.5,)),
    6: ((0, 0.5, 1), ()),
    7: ((0, 0.5, 1), (0.25,)),
    8: ((0, 0.5, 1), (0.25, 0.75)),
    9: ((0, 1 / 3, 2 / 3, 1), (0.5,)),
    10: ((0, 1 / 3, 2 / 3, 1), (1 / 6, 5 / 6)),
}


@functools.cache
def font(name: str, size: int) -> ImageFont.FreeTypeFont:
    """Matplotlib ships DejaVu, which has the suits, so pictures look the same everywhere."""
    return ImageFont.truetype(Path(matplotlib.get_data_path(), "fonts", "ttf", f"{name}.ttf"), size)


@functools.cache
def card_picture(card: int, is_face_down: bool) -> Image.Image:
    picture = Image.new("RGBA", (WIDTH * _ZOOM, HEIGHT * _ZOOM))
    pen = ImageDraw.Draw(picture)
    if card == EMPTY:
        _panel(pen, 1, 1, None, "#ffffff70")
    elif card == UNSEEN:
        _panel(pen, 0, 0, "white", "#555555")
        _panel(pen, 4, 4, _BLUE, None)
        for x in range(5):
            for y in range(7):
                _write(pen, 13 + 10.5 * x, 14 + 11.3 * y, "◆", 11, "#7f9be0")
    else:
        _panel(pen, 0, 0, "#b4c3ea" if is_face_down else "white", "#555555")
        _draw_face(picture, card)
    return picture.resize((WIDTH, HEIGHT), Image.Resampling.LANCZOS)


def _draw_face(picture: Image.Image, card: int) -> None:
    (name, suit, is_red), rank = face(card), rank_of(card)
    colour, pen = _RED if is_red else _BLACK, ImageDraw.Draw(picture)
    if rank in _COURTS:
        _panel(pen, 18, 16, _GOLD, colour)
        _write(pen, WIDTH / 2, HEIGHT / 2, _COURTS[rank], 36, colour)
    elif rank == 1:
        _write(pen, WIDTH / 2, HEIGHT / 2, suit, 42, colour)
    pairs, singles = _PIPS.get(rank, ((), ()))
    pips = [(x, down) for down in pairs for x in (-9, 9)] + [(0, down) for down in singles]
    upright, inverted = (Image.new("RGBA", picture.size) for _ in range(2))
    for layer in (upright, inverted):  # the lower half of a card is printed upside down
        pen = ImageDraw.Draw(layer)
        _write(pen, 10, 11, name, 12 if rank == 10 else 15, colour, "DejaVuSans-Bold")
        _write(pen, 10, 25, suit, 14, colour)
        for x, down in pips:
            if (down > 0.5) == (layer is inverted):
                y = 22 + 52 * min(down, 1 - down)
                _write(pen, WIDTH / 2 + x, y, suit, 16, colour)
    picture.alpha_composite(upright)
    picture.alpha_composite(inverted.rotate(180))


def _panel(pen: ImageDraw.ImageDraw, x: int, y: int, fill: str | None, edge: str | None) -> None:
    box = (x * _ZOOM, y * _ZOOM, (WIDTH - x) * _ZOOM - 1, (HEIGHT - y) * _ZOOM - 1)
    pen.rounded_rectangle(box, (2 if x > 1 else 6) * _ZOOM, fill, edge, _ZOOM)


def _write(
    pen: ImageDraw.ImageDraw,
    x: float,
    y: float,
    text: str,
    size: int,
    colour: str,
    name: str = "DejaVuSans",
) -> None:
    pen.text((x * _ZOOM, y * _ZOOM), text, colour, font(name, size * _ZOOM), anchor="mm")
