"""A scene as a picture, and scenes as a GIF."""

import functools
import io
import textwrap
from collections.abc import Sequence
from pathlib import Path

import matplotlib
from PIL import Image, ImageDraw, ImageFont

from pyragym.envs.core.cards import UNSEEN, rank_of
from pyragym.envs.core.scene import EMPTY, Scene, face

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


_CELL_WIDTH, _CELL_HEIGHT, _MARGIN, _NOTE_HEIGHT = 12, 24, 16, 20
_FELT, _DARK_FELT, _CHALK, _YELLOW = "#1d6b40", "#14492c", "#f2f6ee", "#ffe27a"
_LAST_FRAME_MS = 3000


def draw_picture(scene: Scene) -> Image.Image:
    table_height = scene.height * _CELL_HEIGHT + 2 * _MARGIN
    width = scene.width * _CELL_WIDTH + 2 * _MARGIN
    height = table_height + scene.note_lines * _NOTE_HEIGHT + _MARGIN
    picture = Image.new("RGB", (width, height), _FELT)
    for x, y, card, is_face_down, *_ in scene.sprites:
        face = card_picture(int(card), bool(is_face_down))
        picture.paste(face, (_MARGIN + x * _CELL_WIDTH + 2, _MARGIN + y * _CELL_HEIGHT), face)
    pen = ImageDraw.Draw(picture)
    for x, y, text, is_strong in scene.labels:
        place = _MARGIN + x * _CELL_WIDTH + 4, _MARGIN + (y + 0.5) * _CELL_HEIGHT
        colour, name = (_YELLOW, "DejaVuSans-Bold") if is_strong else (_CHALK, "DejaVuSans")
        pen.text(place, text, colour, font(name, 15), anchor="lm")
    pen.rectangle((0, table_height, width, height), _DARK_FELT)
    lines = [part for note in scene.notes for part in textwrap.wrap(note, width // 8)]
    for index, line in enumerate(lines[-scene.note_lines :]):
        place = _MARGIN, table_height + _MARGIN // 2 + index * _NOTE_HEIGHT
        pen.text(place, line, _CHALK, font("DejaVuSans", 14))
    return picture


def gif_bytes(scenes: Sequence[Scene], frame_ms: int = 700) -> bytes:
    # With one palette for all, what stands still is stored once.
    samples = [draw_picture(scenes[index]) for index in (0, len(scenes) // 2, -1)]
    sheet = Image.new("RGB", (samples[0].width, samples[0].height * len(samples)))
    for index, sample in enumerate(samples):
        sheet.paste(sample, (0, index * sample.height))
    palette = sheet.quantize(255, Image.Quantize.FASTOCTREE)
    frames = (draw_picture(s).quantize(palette=palette, dither=Image.Dither.NONE) for s in scenes)
    durations, out = [frame_ms] * (len(scenes) - 1) + [_LAST_FRAME_MS], io.BytesIO()
    next(frames).save(out, "GIF", save_all=True, append_images=frames, duration=durations, loop=0)
    return out.getvalue()
