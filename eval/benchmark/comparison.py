"""Entries beside the baselines, as a file: Markdown, LaTeX, or a page with charts."""

import functools
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pyragym.envs.errors import UserError
from pyragym.envs.files import write_atomically
from pyragym.eval.benchmark import tables
from pyragym.eval.benchmark.entries import Entry, read_entry
from pyragym.eval.blocks import as_html, as_latex, as_markdown

SUFFIXES = (".html", ".htm", ".md", ".tex")


def read_entries(paths: Sequence[Path]) -> list[Entry]:
    entries = {path: read_entry(path) for path in paths}
    kinds = {_kind_of(entry): path for path, entry in entries.items()}
    if len(kinds) > 1:
        (kind, path), (other_kind, other), *_ = kinds.items()
        raise UserError(f"{path} is {kind} and {other} is {other_kind}, so they cannot be compared")
    uses = Counter(entry.agent for entry in entries.values())
    return [
        entry if uses[entry.agent] == 1 else replace(entry, agent=str(path))
        for path, entry in entries.items()
    ]


def _kind_of(entry: Entry) -> str:
    return f"a {'quick' if entry.quick else entry.suite} run of version {entry.version}"


def write_comparison(entries: Sequence[Entry], path: Path) -> None:
    as_table = {".md": as_markdown, ".tex": as_latex}.get(path.suffix.lower())
    text = as_table(tables.comparison_blocks(entries)) if as_table else _page(entries)
    write_atomically(path, text.encode())


def _page(entries: Sequence[Entry]) -> str:
    from pyragym.eval.benchmark import charts  # imports Matplotlib
    from pyragym.eval.report.charts import as_image
    from pyragym.eval.report.page import render

    tracks = []
    for track in tables.tracks_of(entries):
        rows, own = tables.standings(entries, track), sum(track in each.tracks for each in entries)
        images = {
            chart.__name__: as_image(functools.partial(chart, rows, own))
            for chart in (charts.scores, charts.profiles, charts.improvements)
        }
        own_tables = as_html(tables.track_blocks(entries, track))
        tracks.append({"name": track, "first": rows[0].agent, "tables": own_tables, **images})
    return render("benchmark.html", opening=tables.opening(entries), tracks=tracks, entries=entries)
