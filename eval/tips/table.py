"""A study of the tips as text."""

import textwrap

from pyragym.agents.core.family import Sizes
from pyragym.agents.families import agents_for
from pyragym.envs.games import make_game
from pyragym.eval.blocks import Block, Drawing, Table
from pyragym.eval.matches.table import title
from pyragym.eval.results import Json
from pyragym.eval.statistics import measure_of


def effect_rows(study: Json) -> list[list[str]]:
    """The study's table, headings first."""
    game = make_game(study["game"])
    # A game has more deals than usual where wins are rare, and then an effect needs another digit.
    digits = 3 if agents_for(game).deals.evaluation > Sizes().evaluation else 2
    scale = measure_of(game).scale

    def cells(effect: Json) -> list[str]:
        figures = effect["difference"], effect["low"], effect["high"]
        mean, low, high = (f"{figure * scale:+.{digits}f}" for figure in figures)
        return [f"{mean} ({low} to {high})", effect["verdict"]]

    rows = [
        ["tip", "alone", "verdict", "in the full set", "verdict", f"{study['expert']} follows it"]
    ]
    for tip in study["tips"]:
        followed = (
            "-" if tip["followed"] is None else f"{tip['followed']:.0%} of {tip['applies']:,}"
        )
        rows.append([tip["tip"], *cells(tip["alone"]), *cells(tip["in_full_set"]), followed])
        for reading in tip["readings"]:
            rows.append([reading["agent"].removeprefix("tips:"), "", "", *cells(reading), ""])
    return rows


def tip_study_blocks(study: Json) -> list[Block]:
    unit = measure_of(make_game(study["game"])).unit
    method = (
        f"Each figure is what the tip adds, in {unit}: alone on top of the plain baseline, or to "
        f"the full set without it. The intervals are corrected for {study['comparisons']} "
        f"comparisons. The last column counts the turns at which the tip applies, in "
        f"{study['watched_deals']:,} deals played by {study['expert']}."
    )
    parts: list[Block] = [
        title(study),
        Table(effect_rows(study), left_columns=6),
        textwrap.fill(method, 100),
    ]
    for tip in study["tips"]:
        if example := tip["example"]:
            parts.append(
                f"On deal {example['deal']}, move {example['move']}, {tip['tip']} says "
                f"'{example['tip_plays']}', and {study['expert']} prefers "
                f"'{example['expert_plays']}':"
            )
            parts.append(Drawing(textwrap.indent(example["position"], "    ")))
    return parts
