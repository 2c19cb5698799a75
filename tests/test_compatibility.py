"""What users stored with any release must still open. Only ever add to `stored`."""

import ast
import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import pyragym
from pyragym.agents.families import agents_for
from pyragym.agents.neural import weights
from pyragym.agents.neural.network import Architecture
from pyragym.envs import migrations
from pyragym.envs.notation import replays
from pyragym.eval.matches.play import turns_taken
from pyragym.eval.tuning import trials
from pyragym.train.learners import make_learner
from pyragym.train.parts import Parts
from pyragym.train.runs import checkpoint
from pyragym.train.runs import folder as run_folder
from pyragym.train.runs.config import Runtime
from pyragym.web.saved_game import Notes
from support.cli import ROOT, cli, cli_error, cli_json
from support.games import change_agents, same

STORED = ROOT / "tests/stored"
RUNS = sorted(path.name for path in STORED.glob("run-*"))


def test_every_format_version_has_a_stored_sample():
    def versions(pattern):
        lines = (path.read_text() for path in STORED.glob(pattern))
        return {json.JSONDecoder().raw_decode(text)[0]["format_version"] for text in lines}

    assert versions("run-*/config.json") == set(range(1, run_folder.FORMAT_VERSION + 1))
    assert versions("run-*/best.json") == set(range(1, weights.FORMAT_VERSION + 1))
    assert versions("replays-*") == set(range(1, replays.FORMAT_VERSION + 1))
    notes = (json.loads(path.read_text())["web"] for path in STORED.glob("web/*"))
    assert {each["format_version"] for each in notes} == set(range(1, Notes.format_version + 1))
    stored = b"".join(path.read_bytes() for path in STORED.glob(f"*/{checkpoint.NAME}"))
    for version in range(1, checkpoint.FORMAT_VERSION + 1):
        assert f'"format_version":"{version}"'.encode() in stored


@pytest.mark.parametrize("name", RUNS)
def test_a_stored_run_plays_as_it_did_and_can_be_reported(name, here):
    then = json.loads((STORED / name / "evaluation.json").read_text())
    (now,) = pyragym.evaluate(then["game"], STORED / name, then["deals"])["agents"]
    assert [now[key] for key in ("wins", "cards_left")] == [
        then["agents"][-1][key] for key in ("wins", "cards_left")
    ]
    assert cli("report", STORED / name, "--deals", 10).status == 0
    assert "3,072" in (here / "report.html").read_text("utf-8")


@pytest.mark.slow
def test_a_stored_checkpoint_resumes_and_a_run_without_one_is_left_alone(here):
    for name in RUNS:
        shutil.copytree(STORED / name, here / name)
    resume = ("train", "tripeaks", "--resume", "--steps", 4000, "--deals", 10, "--out")
    assert cli_json(*resume, "run-1-with-checkpoint")["steps"] == 4096
    before, after = (run_folder.read_metrics(f / "run-1-with-checkpoint") for f in (STORED, here))
    assert after[: len(before)] == before
    assert "can be played but not resumed" in cli_error(*resume, "run-1")


def restored(folder):
    config = run_folder.read_config(folder)
    learner = make_learner(
        config.make_game(),
        config.make_settings(),
        0,
        Parts(Architecture(config.network)),
        Runtime(),
    )
    learner.restore(checkpoint.load_checkpoint(folder)["learner"])
    return config.make_game(), learner


def test_a_stored_checkpoint_keeps_its_tables_though_their_fields_have_moved():
    folder = STORED / "table-checkpoint-1"
    _, learner = restored(folder)
    tables = learner.actor.batch.states
    assert tables["moves"].tolist() == [107, 114]
    assert tables["hands"][:, 0].tolist() == [[12, 35, 32, 9], [42, 25, 46, 16]]
    assert tables["lacked"].sum(axis=(1, 2, 3)).tolist() == [45, 46]


def test_stored_tables_that_have_replaced_a_card_cannot_tell_what_was_dealt():
    games = checkpoint.load_checkpoint(STORED / "table-checkpoint-1")["learner"]["games"]
    stored, states = games["arrays"][0].copy(), pyragym.make_game("drinking-bluff").blank_states(2)
    assert migrations.copy_states(stored, games["layout"], states)
    stored.view(np.lib.format.descr_to_dtype(ast.literal_eval(games["layout"])))["discarded"] = 1
    assert not migrations.copy_states(stored, games["layout"], states)


@pytest.mark.parametrize("name", ["table-checkpoint-1", "table-checkpoint-2"])
def test_stored_self_play_goes_on_with_its_snapshots(name, here):
    assert len(restored(STORED / name)[1].state()["snapshots"]) > 0
    config = run_folder.read_config(shutil.copytree(STORED / name, here / "run"))
    more = {"steps": config.steps + 100, "deals": 2, "report": False}
    assert pyragym.train.train(config.game, out="run", resume=True, **more).steps >= more["steps"]


def test_stored_replays_play_to_the_same_end():
    found = [
        (r.game.preset, len(r.moves), r.payoffs)
        for r in replays.read_replays(STORED / "replays-1.jsonl")
    ]
    assert found == [("tripeaks", 51, (1,)), ("tuts-tomb", 50, (0,)), ("drinking-memory", 14, None)]


@pytest.mark.parametrize(
    ("file", "damage", "message"),
    [
        (
            "config.json",
            lambda text: text.replace(b'_version": 1', b'_version": 2'),
            "format version 2",
        ),
        ("config.json", lambda text: text[:40], "cut short"),
        (
            "best.json",
            lambda text: text.replace(b'_version": 1', b'_version": 9'),
            "format version 9",
        ),
        (
            "best.json",
            lambda text: text.replace(b'ing_version": 1', b'ing_version": 2'),
            "does not match",
        ),
        ("best.safetensors", lambda text: text[:-9], "damaged"),
    ],
)
def test_a_newer_truncated_or_mismatched_file_is_refused_with_the_cause(
    file, damage, message, here
):
    path = shutil.copytree(STORED / "run-1", here / "run") / file
    path.write_bytes(damage(path.read_bytes()))
    assert message in cli_error("report", "run", "--deals", 10)


def test_a_stored_replay_of_a_level_needs_no_file():
    (replay,) = replays.read_replays(STORED / "replays-1-level.jsonl")
    assert (str(replay.game), replay.payoffs) == ("level gates (cards=17, stock=14)", (1,))


def test_stored_trials_are_taken_up(here):
    stored = json.loads(Path(shutil.copy(STORED / "trials-1.json", here)).read_text())
    assert stored["format_version"] == trials.FORMAT_VERSION, "store a sample of the new format too"
    result = pyragym.tune("tripeaks", "tips", trials=3, deals=50, out="trials-1.json", resume=True)
    assert result["trials"][:2] == stored["trials"] and len(result["trials"]) == 3


def test_stored_trials_whose_scores_no_longer_hold_are_refused(here):
    stored = json.loads((STORED / "trials-1.json").read_text())
    stored["trials"][0]["validation"] = 0.99
    (here / "t.json").write_text(json.dumps(stored))
    with pytest.raises(pyragym.UserError, match="the best trial's score has changed"):
        pyragym.tune("tripeaks", "tips", trials=3, deals=50, out="t.json", resume=True)


def test_trials_and_a_sweep_from_before_an_option_was_added_are_taken_up(here):
    stored = json.loads(Path(shutil.copy(STORED / "trials-1-golf.json", "trials.json")).read_text())
    result = pyragym.tune("golf", "tips", trials=2, deals=50, out="trials.json", resume=True)
    assert result["trials"] == stored["trials"] and "dead_king" not in stored["setup"]["options"]
    shutil.copytree(STORED / "sweep-1", "sweep")
    assert pyragym.train.sweep(STORED / "sweep-1.toml", out="sweep")["trained"] == 0


def test_a_sweep_keeps_the_defaults_that_it_began_with(here, monkeypatch):
    shutil.copytree(STORED / "sweep-1", "sweep")
    training = agents_for(pyragym.make_game("golf")).training
    change_agents(monkeypatch, "golf", training=training._replace(ppo=lambda _: {"gamma": 0.5}))
    text = (STORED / "sweep-1.toml").read_text()
    assert pyragym.train.sweep(STORED / "sweep-1.toml", out="sweep")["trained"] == 0
    (here / "changed.toml").write_text(text + "gamma = 0.5\n")
    with pytest.raises(pyragym.UserError, match=r"the setting gamma 1\.0"):
        pyragym.train.sweep("changed.toml", out="sweep")


def test_a_stored_checkpoint_keeps_its_games_though_their_level_has_gained_fields():
    folder = STORED / "golf-checkpoint-1"
    game, learner = restored(folder)
    states = learner.actor.batch.states
    assert states["moves"].all() and same(states["level"], game.blank_states(2)["level"])


def opinions(folder):
    """Values or probabilities, since the moves of a new network can hang on the last digit."""
    game = run_folder.read_config(folder).make_game()
    agent = pyragym.make_agent(folder, game)
    if game.is_solitaire:
        return agent.action_values(game.views(game.deal(range(12))))
    return turns_taken(game, [agent] * game.players, np.arange(1), 0).probabilities[:12]


@pytest.mark.parametrize("name", ["cards-1", "cards-gru-1"])
def test_a_stored_network_of_cards_thinks_as_it_did(name):
    then = np.array(json.loads((STORED / name / "opinions.json").read_text()))
    assert len(np.unique(then)) > 10
    assert opinions(STORED / name) == pytest.approx(then, abs=1e-4)
