"""Every example and command in the manual runs. That holds the promise to those who follow it."""

import json
import re
import shlex
import shutil

import pytest

import pyragym
from support.cli import ROOT, cli
from support.manual import PAGES, PUBLIC, example_of
from support.plug_ins import registered

pytestmark = pytest.mark.slow

# Flags that go after a command's own, so that it takes a moment. The last of two wins.
TRAINING = "--steps 1 --deals 10 --set validation_deals=10"
SMALLER = {
    "train": TRAINING,
    "exploit": f"{TRAINING} --search-deals 0",
    "eval": "--deals 20",
    "tips": "--deals 20",
    "report": "--deals 20",
    "export": "--deals 2",
    "rate": "--deals 5",
    "advise": "--samples 20",
    "tune": "--trials 2 --deals 20",
    "explain": "--deals 20 --training-deals 30",
    "blunders": "--samples 2 --deals 20",
}


@pytest.fixture
def clone(here, monkeypatch):
    """A working folder with the examples, whose sweep is made small."""
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(here))
    sweep = shutil.copytree(ROOT / "examples", here / "examples") / "sweep.toml"
    text = re.sub(r"(?m)^(steps|deals|validation_deals) = .*", r"\1 = 10", sweep.read_text())
    sweep.write_text(text.replace("seeds = 5", "seeds = 1").partition("[settings.value]")[0])
    with registered():  # so that a page's own game is gone afterwards
        yield


def run(line):
    line = re.sub(r" --(minutes \S+|ray \S+)", "", line)
    name, *arguments = shlex.split(line)
    smaller = SMALLER.get(name, "")
    if "--deal " in line or (name == "blunders" and ".jsonl" in line):  # these take no --deals
        smaller = smaller.replace("--deals 20", "")
    if "--resume" in line:  # which cannot change a setting
        smaller = "--steps 2 --deals 10"
    finished = cli(name, *arguments, *smaller.split())
    assert finished.status == 0, (line, finished.err)
    return finished.out


def commands_in(text):
    return re.findall(r"^(?:\$ )?pyragym (.*)", text, re.M)


def blocks_of(page):
    return re.findall(r"^```(\S*)[^\n]*\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)


def has_code(page):
    return any(language == "python" or commands_in(code) for language, code in blocks_of(page))


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if page.stem != "cli" and has_code(page)],
    ids=lambda page: page.stem,
)
def test_a_page_can_be_followed_from_top_to_bottom(page, clone):
    for language, code in blocks_of(page):
        if language == "python":
            exec(re.sub(r"learn\([0-9_]{5,}\)", "learn(1)", code), {})
        elif not language:
            for line in commands_in(code):
                run(line)


@pytest.mark.parametrize("name", [name for name in PUBLIC if example_of(PUBLIC[name])])
def test_the_example_in_a_docstring_runs(name, clone):
    exec(example_of(PUBLIC[name]), {"pyragym": pyragym})


def keys_in(value):
    if isinstance(value, dict):
        return set(value) | keys_in(list(value.values()))
    return set().union(*map(keys_in, value)) if isinstance(value, list) else set()


SECTIONS = (ROOT / "docs/cli.md").read_text("utf-8").split("\n## ")[1:]


@pytest.mark.parametrize(
    "section",
    [each for each in SECTIONS if "\n- `" in each],
    ids=lambda text: text.split()[0],
)
def test_a_commands_json_has_the_keys_that_are_documented(section, clone):
    printed = {line: run(line) for line in commands_in(section)}
    results = [json.loads(out) for line, out in printed.items() if "--json" in line]
    if not section.startswith("games"):
        assert {result["provenance"]["pyragym"] for result in results} == {pyragym.__version__}
    found = keys_in(results)
    first_cells = re.findall(r"^- (`[^:]*):", section, re.M)
    documented = set(re.findall(r"`(\w+)`", " ".join(first_cells)))
    assert documented and documented <= found
