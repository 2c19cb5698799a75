"""A scene as a picture, and scenes as a GIF."""

import io
import textwrap
from collections.abc import Sequence

from PIL import Image, ImageDraw

from pyragym.envs.core.scene import Scene
from pyragym.envs.drawing.faces import card_picture, font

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
