"""Whatever a parser is given, only the product's own clear error may come out."""

import collections
import contextlib
import json
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import pyragym
from pyragym.envs.notation.deal_names import parse_deal
from pyragym.envs.notation.decks import parse_deck
from pyragym.envs.notation.position_text import read_position
from pyragym.envs.notation.replays import Replay, parse_replay
from pyragym.train.sweeps.plan import read_plan
from support.cli import ROOT
from support.decks import ALL_CARDS
from support.levels import GATES

WORDS = [
    "",
    "\n",
    "-",
    "?",
    "7",
    "10♦",
    "K",
    "(3)",
    "24",
    "0",
    "#",
    ":",
    "waste",
    "stock:",
    "gone:",
]
WORDS += ["redeals", "٣", "²", "\0", "9" * 5000, "[", "pysol:", "1e999", "\ud800"]
SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5)
VALUES = st.recursive(
    SCALARS | st.sampled_from(["value", "tripeaks", "drinking-small", "tips", 1, 2, 0.5]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=5,
)
many = settings(max_examples=250, suppress_health_check=[HealthCheck.function_scoped_fixture])


@st.composite
def mangled(draw, text):
    parts = re.split(r"(\s+)", text)
    for _ in range(draw(st.integers(0, 4))):
        word = st.sampled_from(WORDS) | st.sampled_from(parts) | st.text(max_size=4)
        parts[draw(st.integers(0, len(parts) - 1))] = draw(word)
    return "".join(parts)


@pytest.fixture
def only_our_errors():
    """It also fails a test whose parser accepts too little, or refuses nothing."""
    outcomes = collections.Counter()

    @contextlib.contextmanager
    def attempt():
        try:
            yield
            outcomes["accepted"] += 1
        except pyragym.UserError as error:
            assert str(error) and len(str(error)) < 1500
            outcomes["refused"] += 1

    yield attempt
    assert outcomes["accepted"] >= 3 and outcomes["refused"] >= 3, outcomes


@many
@given(mangled(" ".join(ALL_CARDS)) | st.text())
def test_decks(only_our_errors, text):
    with only_our_errors():
        assert len(set(parse_deck(text).tolist())) == 52


@many
@given(mangled("pysol: 12") | st.integers().map(str) | st.text())
def test_deal_names(only_our_errors, text):
    with only_our_errors():
        parse_deal(text)


@many
@given(mangled(GATES.read_text()) | st.text("oO? \n#:"))
def test_levels(only_our_errors, text):
    with only_our_errors():
        game = pyragym.make_game(f"{text}\n")
        assert pyragym.make_game("level", **game.options) == game
        assert game.deal([0])["legal"][0]


@many
@given(mangled("Talon: 9h 8\nFoundations: Kd\n2c\n3c 4\n5c\n"))
def test_boards(only_our_errors, text):
    with only_our_errors():
        assert len(set(parse_deck(text, pyragym.make_game("o o\n  o o", stock=2)).tolist())) == 52


@many
@given(mangled("? 9\n7s 2 -\nwaste: 6\nstock: 3 (4)\ngone: K"), mangled("7s"))
def test_positions_on_a_level(only_our_errors, text, move):
    with only_our_errors():
        position = read_position(pyragym.make_game(" ? o\no o o", stock=5), text)
        assert sorted(position.sample_worlds(1, 0)[0].cards >> 2) == sorted([*range(1, 14)] * 4)
        position.after(position.moves().read(move))


@pytest.mark.slow
@pytest.mark.parametrize("preset", ["tripeaks", "pyramid-redeal"])
@many
@given(data=st.data())
def test_positions_and_their_moves(only_our_errors, preset, data):
    text = (ROOT / f"examples/{preset.split('-')[0]}-position.txt").read_text("utf-8")
    with only_our_errors():
        position = read_position(pyragym.make_game(preset), data.draw(mangled(text)))
        # Compiled code checks nothing, so whatever is accepted must make a whole deck.
        assert sorted(position.sample_worlds(1, 0)[0].cards >> 2) == sorted([*range(1, 14)] * 4)
        legal = position.moves()
        with contextlib.suppress(pyragym.UserError):
            assert legal.read(data.draw(mangled("7s 6") | mangled("draw"))) in legal.names


@pytest.mark.parametrize(
    ("preset", "deal"), [("tripeaks", 1), ("level", 1), ("drinking-memory", " ".join(ALL_CARDS))]
)
@many
@given(data=st.data())
def test_replays(only_our_errors, preset, deal, data):
    game = pyragym.make_game(preset)
    content = json.loads(Replay(game, deal, ("a",) * game.players).to_line())
    part = data.draw(st.sampled_from([content, content["options"]]))
    key = data.draw(st.sampled_from(sorted(part)))
    part[key] = data.draw(st.just(part[key]) | VALUES)
    line = json.dumps(content)
    with only_our_errors():
        parse_replay(data.draw(st.just(line) | mangled(line))).states()


def as_toml(value):
    if isinstance(value, dict):
        return f"{{{', '.join(f'{json.dumps(k)} = {as_toml(v)}' for k, v in value.items())}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(as_toml, value))}]"
    return repr(value) if isinstance(value, float) else json.dumps("" if value is None else value)


@many
@given(data=st.data())
def test_sweeps(only_our_errors, data):
    setting = {"algo": "ppo", "hidden": [8], "pool": ["tips"], "gamma": 1, "envs": 2, "minutes": 1}
    content = {"games": ["drinking-bluff"], "seeds": 2, "steps": 9, "deals": 9, "out": "a"}
    content |= {"rules": {"players": 3}, "settings": {"a": setting}, "grid": {"epochs": [1]}}
    part = data.draw(st.sampled_from([content, setting, content["rules"], content["grid"]]))
    part[data.draw(st.sampled_from([*part, "against"]))] = data.draw(VALUES)
    text = "\n".join(f"{key} = {as_toml(value)}" for key, value in content.items())
    with only_our_errors():
        assert read_plan(data.draw(st.just(text) | mangled(text))).jobs
