"""The manual against the code."""

import inspect
import re
import subprocess
import sys

import numpy as np
import pytest
import typer

import pyragym
from pyragym.cli import app
from pyragym.envs.core.options import spell
from pyragym.envs.drinking import events
from pyragym.envs.games import make_game
from pyragym.envs.notation.deal_names import parse_deal
from pyragym.envs.notation.decks import parse_deck
from pyragym.envs.plug_ins import FAMILIES
from support import settings_page
from support.cli import ROOT
from support.levels import GATES
from support.manual import PAGES, PUBLIC, example_of


def test_the_page_of_settings_is_what_the_code_has():
    written = settings_page.PAGE.read_text("utf-8")
    assert written == settings_page.page(), "write it again: see tests/support/settings_page.py"


@pytest.mark.parametrize("name", PUBLIC)
def test_every_public_name_is_in_the_reference_with_its_arguments_and_an_example(name):
    thing, text = PUBLIC[name], inspect.getdoc(PUBLIC[name])
    assert f":: {name}\n" in (ROOT / "docs/api.md").read_text("utf-8")
    if not (inspect.isclass(thing) and issubclass(thing, BaseException | dict)):
        arguments = re.findall(r"^    (\w+): ", text.partition("Example:")[0], re.M)
        assert arguments == list(inspect.signature(thing).parameters)
        assert name in example_of(thing) and (inspect.isclass(thing) or "Returns:" in text)


def test_every_command_is_on_the_command_line_page():
    page = (ROOT / "docs/cli.md").read_text("utf-8")
    assert set(re.findall(r"^## (.*)", page, re.M)) == set(typer.main.get_command(app).commands)


def test_the_version_is_the_same_everywhere():
    for file in ("pyproject.toml", "CITATION.cff"):
        text = (ROOT / file).read_text("utf-8")
        assert re.search(r"^version\W+([0-9.]+)", text, re.M)[1] == pyragym.__version__


def test_the_drawn_deck_is_deal_1():
    drawing = re.search(r"```\n(Sunday.*?)```", (ROOT / "docs/decks.md").read_text("utf-8"), re.S)
    assert np.array_equal(
        parse_deck(drawing[1]) >> 2, make_game("pyramid").deal([1])["cards"][0] >> 2
    )


def test_the_board_is_golfs_first_and_the_level_is_gates():
    board = re.search(r"```\n(Talon.*?)```", (ROOT / "docs/decks.md").read_text("utf-8"), re.S)
    assert np.array_equal(
        parse_deck(board[1], make_game("golf")), parse_deck(parse_deal("pysol:1"))
    )
    assert GATES.read_text() in (ROOT / "docs/games/levels.md").read_text("utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / target).exists(), target


@pytest.mark.parametrize("family", FAMILIES.values(), ids=FAMILIES)
def test_each_games_tables_match_its_code(family):
    page = {"level": "levels"}.get(family.name, family.name)
    text = (ROOT / "docs/games" / f"{page}.md").read_text("utf-8")
    assert f"`Discrete({family.action_count})`" in text
    assert all(f"`{preset}`" in text for preset in family.presets)
    golf = (ROOT / "docs/games/golf.md").read_text("utf-8")
    options = text + golf * ("(golf.md#options)" in text)
    for option in family.options:
        assert f"| `{option.name}` | {spell(option.default)} | {option.allowed} |" in options

    for encoding in set(family.encodings) - {events.HISTORY}:
        fields = [field for field in encoding.fields if not re.match(r"seat[1-7]", field.name)]
        assert documented_fields(text, encoding.name) == [(f.name, f.size) for f in fields]


def documented_fields(page, observation):
    """Each name and length in the page's tables, after any that it takes over from TriPeaks."""
    section, fields = page.split("## Observation")[1], []
    if slots := re.search(r"of TriPeaks\]\(.*\), with (\d+) slots", section):
        tripeaks = (ROOT / "docs/games/tripeaks.md").read_text("utf-8")
        for name, size in documented_fields(tripeaks, observation):
            fields.append((name, size if size % 28 else size // 28 * int(slots[1])))
    for table in re.findall(r"(?m)^\| Field .*(?:\n\|.*)+", section):
        heads, _, *rows = (line.split("|") for line in table.splitlines())
        for column in (index for index, head in enumerate(heads) if f"`{observation}`" in head):
            for row in (row for row in rows if row[column].strip()):
                fields += [(name, int(row[column])) for name in re.findall("`(.*?)`", row[1])]
    return fields


def test_the_table_of_tokens_matches_the_history():
    text = (ROOT / "docs/games/drinking.md").read_text("utf-8").split("### The history")[1]
    firsts = [int(number) for number in re.findall(r"^\| (\d+)", text, re.M)]
    kinds = "SEAT CARD FLIP PASS CLAIM DRINK SHOW DRAW MATCHES GIVE CONTINUE"
    assert firsts == [getattr(events, kind) for kind in kinds.split()]
    assert f"{events.HISTORY.size} tokens" in text and f"below {len(events.WORDS)}" in text


@pytest.mark.slow
def test_every_dotted_name_works_after_a_plain_import():
    text = "".join(page.read_text("utf-8") for page in PAGES)
    names = {
        *re.findall(r"`(pyragym(?:\.\w+)+)[`(]", text),
        *PUBLIC,
        "pyragym.train.settings.Settings",
    }
    assert len(names) > 15
    # Each in a fork of its own, since one name can import what another needs.
    code = (
        "import os, sys, pyragym\n"
        "for name in sys.argv[1:]:\n"
        "    if os.fork() == 0:\n"
        "        eval(name), os._exit(0)\n"
        "    assert os.wait()[1] == 0, name"
    )
    subprocess.run([sys.executable, "-c", code, *sorted(names)], check=True)
