"""Filling in the report's template."""

from collections.abc import Sequence
from importlib import resources
from typing import Any

import jinja2

from pyragym.envs.files import printable
from pyragym.eval.matches.table import evaluation_rows, title
from pyragym.eval.report import charts
from pyragym.eval.report.content import Section
from pyragym.eval.tips.table import effect_rows


def render_page(sections: Sequence[Section]) -> str:
    environment = jinja2.Environment(
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: printable(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    template = resources.files(__package__).joinpath("page.html").read_text("utf-8")
    return environment.from_string(template).render(sections=list(map(_prepare, sections)))


def _prepare(section: Section) -> dict[str, Any]:
    facts = list(section.curves[0].facts)
    wanted = {
        charts.learning_curves: True,
        charts.training_curves: bool(section.training_metrics),
        charts.comparison: True,
        charts.tip_effects: section.tips is not None,
        charts.habits: section.habits is not None,
    }
    return {
        "game": str(section.game),
        "has_win_rates": section.has_win_rates,
        "habits": section.habits,
        "runs": [["run", *facts], *([c.name, *c.facts.values()] for c in section.curves)],
        "score_name": section.score_name,
        "ceiling": section.ceiling,
        "comparison_title": title(section.comparison),
        "comparison": [
            row[:5] for row in evaluation_rows({**section.comparison, "agents": section.ranked})
        ],
        "notes": section.notes,
        "tips_title": section.tips and title(section.tips),
        "tips": section.tips and [row[:-1] for row in effect_rows(section.tips)],
        "charts": {c.__name__: charts.as_image(c, section) for c, is_on in wanted.items() if is_on},
    }
