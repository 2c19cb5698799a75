"""Filling in the report's template."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import jinja2

from pyragym.envs.files import printable
from pyragym.eval.matches.table import evaluation_rows, scale_of, title
from pyragym.eval.report import charts
from pyragym.eval.report.content import Section
from pyragym.eval.results import Json
from pyragym.eval.tips import effect_rows


def render_page(sections: Sequence[Section]) -> str:
    return render("page.html", sections=list(map(_prepare, sections)))


def render(template: str, **values: Any) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: printable(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(template).render(**values)


def _answer(row: Json, comparison: Json) -> str:
    scale, baseline = scale_of(comparison), comparison["baseline"]["agent"]
    rival = "the tips" if baseline == "tips" else baseline
    gap = f"{scale.show(abs(row['difference']))} {scale.unit}"
    claim = f"{'beats' if row['difference'] > 0 else 'trails'} {rival} by {gap}"
    if row["within_noise"]:
        claim = f"cannot be told apart from {rival}"
    interval = scale.interval(row["difference_low"], row["difference_high"], "+")
    return f"{row['agent']} {claim} on test deals ({interval})."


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
        "answers": [_answer(row, section.comparison) for row in section.learners],
        "habits": section.habits,
        "runs": [["run", *facts], *([c.name, *c.facts.values()] for c in section.curves)],
        "score_name": section.score_name,
        "has_ceiling": section.ceiling is not None,
        "comparison_title": title(section.comparison),
        "comparison": [
            row[:5] for row in evaluation_rows({**section.comparison, "agents": section.ranked})
        ],
        "notes": section.notes,
        "tips_title": section.tips and title(section.tips),
        "tips": section.tips and [row[:-1] for row in effect_rows(section.tips)],
        "charts": {
            c.__name__: charts.as_image(partial(c, section)) for c, is_on in wanted.items() if is_on
        },
    }
