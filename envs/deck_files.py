"""Files of decks, one a line."""

import codecs
import sys
from contextlib import nullcontext
from pathlib import Path

from pyragym.envs.cards import format_deck, parse_deck
from pyragym.envs.errors import UserError

MOST_BYTES = 64 * 2**20  # about 400,000 decks


def read_decks(name: str) -> dict[int, str]:
    """The decks of a file, or of stdin for "-", by line. Blank lines and # comments are skipped."""
    label = "standard input" if name == "-" else name
    try:
        with nullcontext(sys.stdin.buffer) if name == "-" else Path(name).open("rb") as file:
            content = file.read(MOST_BYTES + 1)
        if len(content) > MOST_BYTES:
            raise UserError(f"{label} is over {MOST_BYTES >> 20} MB; split it")
        is_utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        text = content.decode("utf-16" if is_utf16 else "utf-8-sig", errors="replace")
    except OSError as error:
        raise UserError(f"cannot read {label}: {error.strerror}") from error
    decks = {}
    for number, line in enumerate(text.splitlines(), 1):
        cards = line.partition("#")[0]
        if cards.strip(" \t,;"):
            try:
                decks[number] = format_deck(parse_deck(cards))
            except UserError as error:
                raise UserError(f"{label}, line {number}: {error}") from None
    if not decks:
        raise UserError(f"{label} holds no deck; write 52 cards on a line, such as 'As Td ...'")
    return decks
