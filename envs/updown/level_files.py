"""Reading a level: a drawing of its layout, with lines such as `stock: 14` and # comments."""

import re
import textwrap
from dataclasses import dataclass
from typing import NamedTuple

from pyragym.envs.core.card_words import as_it_looks
from pyragym.envs.core.options import find_option
from pyragym.envs.solitaire.layout import FACE_DOWN_MARK, FACE_UP_MARK, MOST_SLOTS
from pyragym.kit import Option, Options, UserError

MOST_BYTES = 2**20
MOST_COLUMNS = 128  # a state holds each card's in a byte

_MARKS = FACE_UP_MARK + FACE_DOWN_MARK
_SETTING = re.compile(r"(?P<name>[^:=]+)[:=](?P<value>.*)")
_HOW_TO_DRAW = f"draw {FACE_UP_MARK} for a face-up card and {FACE_DOWN_MARK} for a face-down one"


@dataclass(frozen=True)
class _Number(Option):
    """Its default is a word, and its range depends on the drawing."""

    counted: str = ""

    @property
    def allowed(self) -> str:
        return f"{self.default}, or {self.counted}"


SETTINGS: tuple[Option, ...] = (
    _Number("stock", "all", (*range(MOST_SLOTS), "all"), counted="a number of cards"),
    Option("wrap", False),
    Option("must_remove", False),
    Option("ace_starts", False),
    Option("dead_king", False),
)
TOP: Option = _Number(
    "top", "last", (*range(1, MOST_SLOTS + 1), "last"), counted="a line of the drawing"
)


class _Row(NamedTuple):
    line: int
    marks: str


def count_cards(drawing: str) -> int:
    return sum(map(drawing.count, _MARKS))


def check_stock(stock: int | str, drawing: str) -> int:
    """The number of cards that it stands for."""
    cards = count_cards(drawing)
    most = MOST_SLOTS - cards
    if isinstance(stock, int) and not 0 <= stock <= most:
        raise UserError(
            f"a stock of {stock} is too {'long' if stock > 0 else 'short'}: {cards} cards in the "
            f"layout and one on the waste leave room for 0 to {most}"
        )
    return stock if isinstance(stock, int) else most


def check_top(top: int | str, drawing: str) -> int | str:
    """The last line is always called by its word, so that one level has one set of options."""
    lines = len(drawing.splitlines())
    if isinstance(top, int) and not 1 <= top <= lines:
        raise UserError(f"top must name a line of the drawing, from 1 to {lines}, not {top}")
    return TOP.check(TOP.default if top == lines and type(top) is int else top)  # type: ignore[no-any-return]


def read_level(text: str) -> Options:
    """The options that the text gives. `layout` is the drawing alone, in its plainest form."""
    rows: list[_Row] = []
    settings: dict[int, re.Match[str]] = {}
    blank_line = None  # since the last row
    for number, raw in enumerate(re.split(r"\r\n?|\n", as_it_looks(text)), 1):
        line = raw.partition("#")[0].rstrip()
        if not raw.strip():
            blank_line = number
        elif setting := _SETTING.fullmatch(line.lstrip()):
            settings[number] = setting
        elif line:
            rows.append(_read_row(number, line))
            if blank_line and len(rows) > 1:
                raise UserError(
                    f"line {blank_line}: a blank line splits the drawing, so it is unclear what "
                    "lies on what; remove it, and draw separate groups side by side"
                )
            blank_line = None
    drawing = _join(rows)
    options: Options = {"layout": drawing}
    for number, setting in settings.items():
        try:
            options |= _read_setting(setting["name"].strip(), setting["value"].strip(), options)
        except UserError as error:
            raise UserError(f"line {number}: {error}") from None
    return options


def _read_row(number: int, line: str) -> _Row:
    marks = line.replace(FACE_UP_MARK.upper(), FACE_UP_MARK)
    if stray := re.search(f"[^ {_MARKS}]", marks):
        where = f"line {number}, column {stray.start() + 1}"
        if setting := re.match(
            r"\s*(stock|top|wrap|must.remove|ace.starts|dead.king)\b", line, re.IGNORECASE
        ):
            raise UserError(f"line {number}: a setting needs a colon, as in '{setting[1]}: VALUE'")
        if stray[0] == "\t":
            raise UserError(f"{where}: a tab has no fixed width; line the cards up with spaces")
        raise UserError(
            f"{where}: unknown character {stray[0]!r}; {_HOW_TO_DRAW}, and start a comment with #"
        )
    if touching := re.search(f"[{_MARKS}]{{2}}", marks):
        raise UserError(
            f"line {number}, column {touching.start() + 1}: two cards touch; "
            "put a space between them"
        )
    return _Row(number, marks)


def _join(rows: list[_Row]) -> str:
    if not rows:
        raise UserError(f"there is no card on any line; {_HOW_TO_DRAW}")
    drawing, count = textwrap.dedent("".join(f"{row.marks}\n" for row in rows)), 0
    for row, marks in zip(rows, drawing.splitlines(), strict=True):
        count += count_cards(marks)
        if count > MOST_SLOTS:
            raise UserError(
                f"line {row.line}: the layout has {count_cards(drawing)} cards, and may have "
                f"{MOST_SLOTS} at most, since one starts the waste"
            )
        if len(marks) > MOST_COLUMNS:
            raise UserError(f"line {row.line}: the drawing is over {MOST_COLUMNS} columns wide")
    return drawing


def _read_setting(name: str, text: str, earlier: Options) -> Options:
    option = find_option((*SETTINGS, TOP), re.sub("[- ]", "_", name.lower())[:40])
    if option.name in earlier:
        raise UserError(f"{option.name} is given twice")
    value = option.parse(text[:40])
    if option.name == "stock":
        check_stock(value, earlier["layout"])
    if option is TOP:
        check_top(value, earlier["layout"])
    return {option.name: option.check(value)}
