import io

import gymnasium as gym
import numpy as np
import pytest
from moviepy import VideoFileClip

import pyragym
from pyragym.envs.drawing import scene_of
from pyragym.envs.drawing.boxes import for_stream

GAMES = ["pyramid", "tuts-tomb", "tripeaks", "drinking-bluff", "drinking-quick"]


def first_frame(game, deck, mode, spectator):
    seat = {} if "drinking" not in game else {"seat": 0}
    env = pyragym.make_env(game, render_mode=mode, spectator=spectator, **seat)
    env.reset(seed=0, options={"deck": deck})
    return env.render()


@pytest.mark.parametrize("mode", ["ansi", "rgb_array"])
@pytest.mark.parametrize(
    ("game", "hidden", "seen"),
    [
        ("pyramid", (29, 51), 28),
        ("tuts-tomb", (28, 51), 0),
        ("tripeaks", (0, 29), 18),
        ("drinking-bluff", (4, 17), 3),
    ],
)
def test_only_a_spectator_sees_a_hidden_card(game, hidden, seen, mode):
    env = pyragym.make_env(game).unwrapped
    env.reset(options={"deal": 3})

    def swap_shows(first, second, spectator):
        deck = env.deck.split()
        deck[first], deck[second] = deck[second], deck[first]
        frames = (first_frame(game, cards, mode, spectator) for cards in (env.deck, deck))
        return not np.array_equal(*frames)

    assert not swap_shows(*hidden, spectator=False)
    assert swap_shows(*hidden, spectator=True)
    assert swap_shows(hidden[0], seen, spectator=False)


@pytest.mark.parametrize("game", GAMES)
def test_record_video(game, tmp_path):
    env = gym.wrappers.RecordVideo(pyragym.make_env(game, render_mode="rgb_array"), tmp_path / "v")
    _, info = env.reset(seed=0)
    shapes, steps, terminated = {env.render().shape}, 0, False
    while not terminated and steps < 6:
        _, _, terminated, _, info = env.step(info["action_mask"].argmax())
        shapes.add(env.render().shape)
        steps += 1
    env.close()
    ((height, width, _),), (video,) = shapes, (tmp_path / "v").glob("*.mp4")
    with VideoFileClip(video) as clip:
        assert clip.size == [width, height] and clip.n_frames >= steps


def test_text_has_boxed_cards_and_human_prints_them(capsys):
    env = pyragym.make_env("tripeaks", render_mode="ansi")
    env.reset(options={"deal": 1})
    assert "│6♥  ││3♦  ││K♣  │" in env.render() and env.render().count("▒▒▒▒") >= 18
    pyragym.make_env("tripeaks", render_mode="human").reset(options={"deal": 1})
    assert capsys.readouterr().out.strip("\n") == env.render()


def test_a_stream_without_the_signs_gets_letters():
    game = pyragym.make_game("tripeaks")
    text = for_stream(scene_of(game, game.deal([1]), 0), io.TextIOWrapper(io.BytesIO(), "ascii"))
    assert text.isascii() and "|6h  ||3d  |" in text


def test_batches_and_tables_render_too():
    tables = pyragym.make_tables("drinking-bluff", 2, players=8, render_mode="rgb_array")
    table = pyragym.aec_env("drinking-bluff", players=8, render_mode="rgb_array")
    tables.reset(options={"deal": [1, 2]})
    table.reset(options={"deal": 2})
    first, second = tables.render()
    assert np.array_equal(second, table.render()) and not np.array_equal(first, second)
