"""Rewrite the published figures: python benchmarks/results [SECTION ...].

They are in docs/results.md, docs/tables.md, the README and seeds/baselines.
It measures whatever measured.jsonl lacks, or holds for other rules, weights or settings. Measuring
everything takes about ten hours of one core. Given the titles of sections, it only measures and
prints those, so that processes can share the work.
"""

import argparse
import os
from pathlib import Path

import answer
import baselines
import cards
import curves
import drinking
import exploitability
import headline
import klondike
import learners
import optimum
import options
import solitaires
import tips
from markup import prose
from measured import drop_replaced_lines

FIGURES_START, FIGURES_END = "<!-- figures: make results writes them -->", "<!-- end of figures -->"
SECTIONS = {
    "The solitaires": solitaires.preset_tables,
    "The optimum of Golf": optimum.share_of_the_optimum,
    "Klondike": klondike.preset_table,
    "Levels": solitaires.levels,
    "The tips": tips.tip_studies,
    "Learned tips": tips.learned_tips,
    "The drinking game": drinking.drinking_game,
    "Best responses": exploitability.best_responses,
    "Exact answers": exploitability.exact_answers,
    "Other options": options.best_under_other_options,
    "From the observation": cards.from_the_observation,
    "A plain perceptron": learners.plain_observation,
    "Memory": cards.memory,
    "The examples": learners.examples,
    "The benchmark": baselines.the_benchmark,
}


def section(title: str) -> str:
    return f"## {title}\n\n{SECTIONS[title]()}"


def tables() -> str:
    method = prose(
        "`make results` writes these figures behind the [results](results.md). They are from the "
        "first test deals, with seed 0. After ± stands the longer side of a 95% "
        "[interval](methods.md#intervals). Networks and tips were tuned on validation deals. Times "
        "are from a virtual machine with two AMD EPYC cores."
    )
    return "\n\n".join(["# Tables", method, *map(section, SECTIONS)]) + "\n"


def write_readme_figures() -> None:
    readme = Path("README.md")
    before, start, rest = readme.read_text("utf-8").partition(FIGURES_START)
    after = rest[rest.index(FIGURES_END) :]
    readme.write_text(f"{before}{start}\n{answer.for_the_readme()}\n{after}", "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("titles", nargs="*", metavar="SECTION")
    titles = parser.parse_args().titles
    if unknown := [title for title in titles if title not in SECTIONS]:
        parser.error(f"no section is titled {unknown[0]!r}; there are: {', '.join(SECTIONS)}")
    os.chdir(Path(__file__).parents[2])  # so that no measurement is named by an absolute path
    for title in titles:
        print(section(title))
    if not titles:
        Path("docs", "tables.md").write_text(tables(), "utf-8")
        Path("docs", "results.md").write_text(answer.page(), "utf-8")
        Path("docs", "images", "headline.svg").write_bytes(headline.chart())
        Path("docs", "images", "benchmark-curves.svg").write_bytes(curves.chart())
        write_readme_figures()
        baselines.ship()
        drop_replaced_lines()


if __name__ == "__main__":
    main()
