"""Replays as input from strangers."""

import json

import pytest

import pyragym
from pyragym.envs.notation.replays import Replay, parse_replay
from support.levels import GATES


@pytest.mark.parametrize("layout", [str(GATES), [str(GATES)], str(GATES.parent), ""])
def test_a_replay_cannot_name_a_level_file(layout, monkeypatch):
    monkeypatch.chdir(GATES.parent)
    content = json.loads(Replay(pyragym.make_game(GATES), 1, ("Ann",)).to_line())
    assert parse_replay(json.dumps(content)).game.options["name"] == "gates"
    content["options"]["layout"] = layout
    with pytest.raises(pyragym.UserError, match=r"must be the drawing|there is no card"):
        parse_replay(json.dumps(content))


def test_lines_that_end_in_cr_alone_are_refused_by_that_name():
    line = Replay(pyragym.make_game("golf"), 1, ("Ann",)).to_line().strip()
    with pytest.raises(pyragym.UserError, match="end in CR alone"):
        parse_replay(f"{line}\r{line}\r")
