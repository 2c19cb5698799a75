import signal
import subprocess
import sys

import minari
import numpy as np
import pytest

import pyragym
from pyragym.eval import export as datasets
from support.cli import ROOT, cli, cli_error


@pytest.fixture(autouse=True)
def minari_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path))
    monkeypatch.setattr(datasets, "_CHUNK", 4)


def test_minari_reads_back_what_the_env_gives():
    assert cli("export", "tripeaks-wrap", "tips", "pyragym/wrap-v0", "--deals", 6).status == 0
    dataset, env = minari.load_dataset("pyragym/wrap-v0"), pyragym.make_env("tripeaks-wrap")
    assert dataset.total_episodes == 6 and dataset.observation_space == env.observation_space
    for episode, notes in zip(dataset, dataset.storage.get_episode_metadata(range(6)), strict=True):
        assert int(notes["options"]["deal"]) in pyragym.seeds.TRAINING
        observation, info = env.reset(options=notes["options"])
        steps = [(observation, info["action_mask"])]
        for action, paid, ended in zip(
            episode.actions, episode.rewards, episode.terminations, strict=True
        ):
            observation, reward, terminated, _, info = env.step(action)
            assert (reward, terminated) == (paid, ended)
            steps.append((observation, info["action_mask"]))
        observations, masks = zip(*steps, strict=True)
        assert np.array_equal(observations, episode.observations)
        assert np.array_equal(masks, episode.infos["action_mask"])
    assert "exists already" in cli_error("export", "tripeaks", "tips", "pyragym/wrap-v0")
    assert "is named like" in cli_error("export", "tripeaks", "tips", "../wrap-v0")


def test_at_a_table_an_episode_is_one_seats_game():
    keywords = {"against": "mixed", "suite": "test", "rules": {"give_take": True, "recall": 0.5}}
    dataset = pyragym.export_dataset("drinking-bluff", "odds", "bluff-v0", 5, **keywords)
    assert dataset.total_episodes == 20
    env, all_notes = dataset.recover_environment(), dataset.storage.get_episode_metadata(range(20))
    for episode, notes in zip(dataset, all_notes, strict=True):
        first, _ = env.reset(seed=notes["seed"], options=notes["options"])
        observations, rewards, ended, *_ = zip(*map(env.step, episode.actions), strict=True)
        assert np.array_equal([first, *observations], episode.observations)
        assert (list(rewards), list(ended)) == (
            episode.rewards.tolist(),
            episode.terminations.tolist(),
        )
    for episode in dataset:
        assert episode.infos["action_mask"][np.arange(len(episode)), episode.actions].all()


def test_an_export_that_is_stopped_leaves_nothing_in_the_way(tmp_path):
    def stop(done, _total):
        assert minari.list_local_datasets() == {}
        if done > 4:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        pyragym.export_dataset("tripeaks", "tips", "our/own/set-v0", 10, progress=stop)
    assert minari.list_local_datasets() == {} and not list(tmp_path.rglob("*.hdf5"))
    assert pyragym.export_dataset("tripeaks", "tips", "our/own/set-v0", 10).total_episodes == 10
    assert list(minari.list_local_datasets()) == ["our/own/set-v0"]
    assert minari.namespace.list_local_namespaces() == ["our", "our/own"]


@pytest.mark.slow
def test_nor_does_one_that_is_killed(tmp_path):
    code = (
        "import os, pyragym\n"
        "pyragym.export_dataset('tripeaks', 'tips', 'set-v0', 9, progress=lambda *_: os._exit(7))"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 7
    assert minari.list_local_datasets() == {}
    assert pyragym.export_dataset("tripeaks", "tips", "set-v0", 5).total_episodes == 5
    assert len(list(tmp_path.rglob("*.hdf5"))) == 1


def test_two_exports_cannot_write_one_dataset():
    def intrude(_done, _total):
        with pytest.raises(pyragym.UserError, match="in use"):
            pyragym.export_dataset("pyramid", "tips", "set-v0", 2)

    assert (
        pyragym.export_dataset("tripeaks", "tips", "set-v0", 5, progress=intrude).total_episodes
        == 5
    )


@pytest.mark.parametrize(
    ("game", "keywords"),
    [
        ("pyramid-microsoft", {"rules": {"redeals": 1}, "observation": "compact"}),
        (ROOT / "examples" / "levels" / "gates.txt", {"observation": "moves"}),
        ("drinking-bluff", {"against": "honest"}),
    ],
)
def test_a_dataset_recovers_an_env_that_replays_it(game, keywords):
    pyragym.export_dataset(game, "tips", "set-v0", 1, **keywords)
    dataset = minari.load_dataset("set-v0")
    env = dataset.recover_environment()
    assert env.unwrapped.game == pyragym.make_game(game, **keywords.get("rules", {}))
    (options,) = [each["options"] for each in dataset.storage.get_episode_metadata([0])]
    assert np.array_equal(env.reset(options=options)[0], dataset[0].observations[0])
    assert env.unwrapped.batch.settings.get("opponents", ["honest"])[0] == "honest"


def test_a_ctrl_c_that_lands_in_a_finaliser_still_stops_it(monkeypatch):
    class Finalised:
        def __del__(self):  # as in h5py; Python drops what is raised here
            signal.raise_signal(signal.SIGINT)

    def update(dataset, episodes):
        if episodes:
            Finalised()

    monkeypatch.setattr(minari.MinariDataset, "update_dataset_from_buffer", update)
    with pytest.raises(KeyboardInterrupt):
        pyragym.export_dataset("tripeaks", "tips", "set-v0", 2)


def test_values_are_stored_as_labels():
    assert cli("export", "tripeaks", "best", "labels-v0", "--deals", 1, "--values").status == 0
    dataset, env = minari.load_dataset("labels-v0"), pyragym.make_env("tripeaks").unwrapped
    (episode,), (notes,) = dataset, dataset.storage.get_episode_metadata([0])
    env.reset(options=notes["options"])
    for labels, action in zip(episode.infos["action_values"], episode.actions, strict=False):
        values = pyragym.make_agent("best", "tripeaks").values(env.view())
        assert {name: labels[a] for a, name in env.legal_moves().items()} == pytest.approx(values)
        env.step(action)
    assert episode.infos["action_values"].any()
    assert "gives no values" in cli_error("export", "tripeaks", "tips", "none-v0", "--values")
