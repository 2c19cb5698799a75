"""Rewrite docs/results.md and the README's chart: python benchmarks/results [SECTION ...].

It measures whatever measured.jsonl lacks. After a change to an agent, delete its lines there, and
any of its runs in runs/results. With both gone, it takes about six hours of one core. Given the
titles of sections, it only measures and prints those, so that processes can share the work.
"""

import argparse
import os
from pathlib import Path

import drinking
import headline
import learners
import options
import solitaires
import tips
from markup import prose

SECTIONS = {
    "The solitaires": solitaires.ladders,
    "From the plain observation": learners.plain_observation,
    "The example learners": learners.example_learners,
    "Levels": solitaires.levels,
    "Other options": options.best_under_other_options,
    "An example search": learners.example_search,
    "Two sayings": solitaires.sayings,
    "The tips": tips.tip_studies,
    "Learned tips": tips.learned_tips,
    "The drinking game": drinking.drinking_game,
}


def section(title: str) -> str:
    return f"## {title}\n\n{SECTIONS[title]()}"


def page() -> str:
    lead = prose(
        "`make results` writes this page. Every figure is from the first [test "
        "deals](decks.md#numbered-deals), the numbered shuffles that training never sees, with "
        "seed 0 and a 95% interval in brackets. The weights of networks and tips were tuned "
        "and chosen on separate validation deals. Times are from the machine described under "
        "[performance](performance.md), with both cores busy."
    )
    return "\n\n".join(["# Results", lead, *map(section, SECTIONS)]) + "\n"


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
        Path("docs", "results.md").write_text(page(), "utf-8")
        Path("docs", "images", "headline.svg").write_bytes(headline.chart())


if __name__ == "__main__":
    main()
