"""The manual against the code."""

import inspect
import re
import shlex
import subprocess
import sys

import numpy as np
import pytest
import typer

from pyragym.cli import app
from pyragym.envs.core.options import spell
from pyragym.envs.games import FAMILIES, PRESETS, make_game
from pyragym.envs.notation.deal_names import parse_deal
from pyragym.envs.notation.decks import parse_deck
from support import api, settings_page
from support.cli import ROOT
from support.levels import GATES

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
EXAMPLES = [
    pytest.param(code, id=f"{page.name}-{number}")
    for page in PAGES
    for number, code in enumerate(re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.S))
]


@pytest.mark.parametrize("code", EXAMPLES)
def test_every_python_example_runs(code, here, monkeypatch):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(here))
    exec(code, {})


def test_the_api_reference_is_what_the_docstrings_say():
    assert api.PAGE.read_text("utf-8") == api.page(), "write it again: see tests/support/api.py"


def test_the_page_of_settings_is_what_the_code_has():
    written = settings_page.PAGE.read_text("utf-8")
    assert written == settings_page.page(), "write it again: see tests/support/settings_page.py"


def test_every_public_function_explains_its_arguments_and_result_with_an_example():
    for name, thing in api.public_things().items():
        if api.is_called_by_users(thing):
            assert list(api.arguments(thing)) == list(inspect.signature(thing).parameters), name
            assert name in api.sections(thing)["Example"]
            assert inspect.isclass(thing) or api.sections(thing)["Returns"], name


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_line_parses(page):
    commands = typer.main.get_command(app).commands
    for line in re.findall(r"^pyragym (.*)", page.read_text("utf-8"), re.M):
        name, *arguments = shlex.split(line, comments=True)
        given = commands[name].make_context(name, arguments).params
        for game in [given.get("game", "tripeaks"), *given.get("levels", ())]:
            is_replay = name == "blunders" and game.endswith(".jsonl")
            assert game in PRESETS or (ROOT / game).exists() or is_replay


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
    page = {"black-hole": "golf", "level": "levels"}.get(family.name, family.name)
    text = (ROOT / "docs/games" / f"{page}.md").read_text("utf-8")
    assert f"`Discrete({family.action_count})`" in text
    assert all(f"`{preset}`" in text for preset in family.presets)
    for option in family.options:
        assert f"| `{option.name}` | {spell(option.default)} | {option.allowed} |" in text

    golfs_columns = r" ?\d* \| \d+ \|" * (family.name == "black-hole")
    pattern = rf"^\| `([\w.]+)` \|{golfs_columns} ?(\d*) \| (\d+) \|"
    rows = re.findall(pattern, text.split("## Observation")[1], re.M)
    for encoding in family.encodings:
        column = 1 if encoding.name == "compact" else 2
        fields = [field for field in encoding.fields if not re.match(r"seat[1-7]", field.name)]
        documented = [(row[0], int(row[column])) for row in rows if row[column]]
        assert documented == [(field.name, field.size) for field in fields]


def test_every_dotted_name_works_after_a_plain_import():
    text = "".join(page.read_text("utf-8") for page in PAGES)
    names = {*re.findall(r"`(pyragym(?:\.\w+)+)[`(]", text), "pyragym.train.settings.Settings"}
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
