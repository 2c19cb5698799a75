"""What every chart shares: its style, its labels, and how it becomes a file."""

import io
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from pyragym.envs.errors import UserError
from pyragym.envs.files import check_output, printable

GREY = "#555555"

_LONGEST_LABEL = 36
_STYLE: Any = {
    "text.parse_math": False,  # a name with $ in it stays text
    "svg.fonttype": "none",
    "svg.hashsalt": "pyragym",
    "font.family": "sans-serif",
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.color": "#e8e8e8",
    "axes.axisbelow": True,
    "legend.frameon": False,
}
_UNDATED = {"svg": {"Date": None, "Creator": None}, "png": {"Software": None}}


def draw(chart: Callable[[Figure], None], inches: tuple[float, float], kind: str = "svg") -> bytes:
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # in SVG, the viewer's own fonts draw the text
        figure, out = Figure(inches, layout="constrained"), io.BytesIO()
        chart(figure)
        figure.savefig(out, format=kind, metadata=_UNDATED[kind])
    return out.getvalue()


def check_picture_file(name: str | Path) -> Path:
    if Path(name).suffix.lower().removeprefix(".") not in _UNDATED:
        raise UserError(f"a chart is a .png or an .svg file, not {name}")
    return check_output(name, ".png", ".svg")


def label(name: str) -> str:
    name = printable(name)
    name = name if len(name) <= _LONGEST_LABEL else "…" + name[1 - _LONGEST_LABEL :]
    return f" {name}" if name.startswith("_") else name  # a legend would leave that one out
