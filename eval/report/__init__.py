"""One self-contained HTML page about some training runs. It takes data, and reads no run folder."""

from pyragym.eval.report.content import Curve, Section
from pyragym.eval.report.page import render_page

__all__ = ["Curve", "Section", "render_page"]
