import json
import threading

import gymnasium as gym
import pytest
from gymnasium.utils.env_checker import check_env

import pyragym
from pyragym.agents import TextAgent
from pyragym.agents.text.agent import USAGE
from support.cli import cli_json


def first_move(prompt):
    return f"I think I will {prompt.partition('Legal moves:')[2].split(chr(10))[1]}."


class Counting:
    def __init__(self, answer=first_move, dies_after=None):
        self.answer, self.dies_after, self.prompts = answer, dies_after, []

    def __call__(self, prompt):
        if len(self.prompts) == self.dies_after:
            raise ConnectionError("the server went away")
        self.prompts.append(prompt)
        return self.answer(prompt)


def row_of(agent, deals=3):
    row = pyragym.evaluate(agent.game, agent, deals)["agents"][0]
    left_out = ("agent", "seconds_per_game", *USAGE)
    return {key: value for key, value in row.items() if key not in left_out}


@pytest.mark.parametrize("preset", ["tripeaks", "drinking-quick", "drinking-small"])
def test_it_plays_as_the_heuristic_that_it_stands_for(preset):
    expected = row_of(pyragym.make_agent(lambda view, rng: view.moves[0], preset))
    assert row_of(TextAgent(first_move, preset)) | {"left_to_tips": 0} == expected


def test_an_unreadable_reply_is_asked_again_and_then_counted_as_illegal():
    ask = Counting(lambda _: "\x1b[2J what?")
    agent = TextAgent(ask, "tripeaks", retries=3)
    assert row_of(agent, 2)["illegal_moves"] == 2 and len(ask.prompts) == 8
    assert ["Your last reply" in prompt for prompt in ask.prompts[:4]] == [False, True, True, True]
    assert [entry["question"]["prompt"] for entry in agent.transcript.entries] == ask.prompts
    second_try = TextAgent(lambda p: first_move(p) if "last reply" in p else "?", "tripeaks")
    assert row_of(second_try) == row_of(TextAgent(first_move, "tripeaks"))


def test_calls_run_at_once_and_change_no_result():
    both, waits = threading.Barrier(2, timeout=20), iter([True, True])

    def ask(prompt):
        if next(waits, False):
            both.wait()
        return first_move(prompt)

    together = TextAgent(ask, "drinking-small", concurrency=2)
    assert row_of(together) == row_of(TextAgent(first_move, "drinking-small"))


def test_a_run_that_dies_goes_on_without_asking_again(tmp_path):
    whole, dying, resumed, file = Counting(), Counting(dies_after=9), Counting(), tmp_path / "t"
    expected = row_of(TextAgent(whole, "tripeaks"))
    file = file.with_suffix(".jsonl")
    with pytest.raises(pyragym.AgentFailure, match="went away"):
        row_of(TextAgent(dying, "tripeaks", "model", transcript=file))
    file.write_bytes(file.read_bytes()[:-20])  # its last line was cut short
    assert row_of(TextAgent(resumed, "tripeaks", "model", transcript=file)) == expected
    assert dying.prompts[:-1] + resumed.prompts == whole.prompts
    assert json.loads(file.read_text().splitlines()[-1])["question"]["prompt"] == whole.prompts[-1]

    other = Counting()
    row_of(TextAgent(other, "tripeaks", "another model", transcript=file))
    assert other.prompts == whole.prompts


def last_move(prompt):
    return prompt.partition("Legal moves:\n")[2].partition("\n\n")[0].splitlines()[-1]


def test_models_without_a_name_never_get_each_others_replies(tmp_path):
    for answer in first_move, last_move:
        with pytest.warns(match="its model's name"):
            agent = TextAgent(Counting(answer), "tripeaks", transcript=tmp_path / "t.jsonl")
        assert row_of(agent) == row_of(TextAgent(answer, "tripeaks"))


READER = """
from pyragym.agents import TextAgent

class Reader(TextAgent):
    def __init__(self, name, game):
        ask = lambda prompt: prompt.split("Legal moves:\\n")[1].split("\\n\\n")[0].split("\\n")[{}]
        super().__init__(ask, game, {}, transcript="t.jsonl")
"""


@pytest.mark.parametrize("names", [("'one'", "'two'"), ("name", "name")])
def test_nor_do_two_that_one_file_names_in_turn(names, here):
    for place, answer, name in zip((0, -1), (first_move, last_move), names, strict=True):
        (here / "mine.py").write_text(READER.format(place, name))
        (row,) = cli_json("eval", "tripeaks", "py:mine.py:Reader", "--deals", 3)["agents"]
        assert row["cards_left"] == row_of(TextAgent(answer, "tripeaks"))["cards_left"]
    assert row["agent"] == ("py:mine.py:Reader" if name == "name" else "two")


def test_an_evaluation_counts_the_calls_the_retries_and_the_empty_replies():
    replies = iter([None, "hmm", "draw", " "])
    ask = Counting(lambda prompt: next(replies, first_move(prompt)))
    result = pyragym.evaluate("tripeaks", TextAgent(ask, "tripeaks"), 1)
    (row,) = result["agents"]
    assert [row[key] for key in (*USAGE, "illegal_moves")] == [len(ask.prompts), 3, 2, 0]
    assert "3 were retries, and 2 got an empty reply" in str(result)


def test_what_is_refused(tmp_path):
    (replays := tmp_path / "games.jsonl").write_text('{"format": "pyragym-replay"}')
    with pytest.raises(pyragym.UserError, match="line 1, is not part of a transcript"):
        TextAgent(first_move, "tripeaks", transcript=replays)
    assert replays.read_text() == '{"format": "pyragym-replay"}'
    with pytest.raises(pyragym.UserError, match="as a str"):
        row_of(TextAgent(lambda _: 7, "tripeaks"))
    with pytest.raises(pyragym.UserError, match="expected one env"):
        pyragym.TextEnv(gym.make("CartPole-v1"))
    with pytest.warns(pyragym.RulesNotice, match="has no tips"):
        TextAgent(first_move, "drinking-quick", tips=True)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("preset", ["tripeaks", "pyramid", "drinking-bluff"])
def test_the_env_plays_the_same_game_and_asks_only_where_there_is_a_choice(preset, seed):
    settings = {} if preset == "drinking-bluff" else {"reward": "shaped"}
    text, plain = (pyragym.make_env(preset, **settings) for _ in range(2))
    (_, info), expected, choices, is_over = plain.reset(seed=seed), 0, 0, False
    while not is_over:
        choices += info["action_mask"].sum() > 1
        _, reward, is_over, _, info = plain.step(info["action_mask"].argmax())
        expected += reward
    text, rewards = pyragym.TextEnv(text), []
    (prompt, _), is_over = text.reset(seed=seed), False
    while not is_over:
        prompt, reward, is_over, *_ = text.step(first_move(prompt))
        rewards.append(reward)
        assert prompt in text.observation_space
    assert (sum(rewards), len(rewards)) == (pytest.approx(expected), choices)
    assert prompt.endswith("The game is over.")


def test_a_game_with_no_choice_takes_one_step():
    env = pyragym.TextEnv(pyragym.make_env("o\n", must_remove=True))
    prompt, info = env.reset(seed=0)
    assert len(info["legal_moves"]) == 1 and env.step(first_move(prompt))[1:3] == (1, True)
    with pytest.raises(gym.error.ResetNeeded):
        env.step("draw")


@pytest.mark.parametrize("preset", ["tripeaks", "pyramid-redeal"])
def test_with_the_table_observation_a_prompt_has_only_what_is_in_sight(preset):
    env = pyragym.TextEnv(pyragym.make_env(preset, observation="table"))
    (prompt, info), tops = env.reset(seed=0), []
    while info["legal_moves"][-1:] == ("draw",):
        prompt, *_, info = env.step("draw")
        tops.append(env.unwrapped.view().waste[-1].name)
        position = prompt.partition("Position:")[2]
        assert [top for top in tops if top in position] == tops[-1:]
    assert len(tops) > 20
    if preset == "pyramid-redeal":
        position = env.step("redeal")[0].partition("Position:")[2]
        assert [top for top in tops if top in position] in ([], tops[:1])


def text_env():
    return pyragym.TextEnv(pyragym.make_env("tripeaks"))


@pytest.mark.slow
def test_prompts_come_through_shared_memory():
    found = []
    for kind in gym.vector.SyncVectorEnv, gym.vector.AsyncVectorEnv:
        envs = kind([text_env, text_env])
        found.append([envs.reset(seed=0)[0], envs.step(("draw", "hmm"))[0]])
        envs.close()
    assert found[0] == found[1] and "Your last reply" in found[1][1][1]


def test_the_env_waits_for_a_readable_reply_and_then_forfeits():
    env = pyragym.TextEnv(pyragym.make_env("tripeaks"), retries=1)
    before, _ = env.reset(seed=0)
    prompt, reward, terminated, _, info = env.step("hmm")
    assert (reward, terminated, info["unreadable"]) == (0, False, True)
    assert prompt.startswith(before.partition("Choose one")[0]) and "'hmm' is no move" in prompt
    assert not env.step("draw")[4]["unreadable"] and not env.step(None)[2]
    *_, terminated, _, info = env.step("hmm")
    assert terminated and info["illegal_action"]


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*different from the unwrapped")
def test_the_env_passes_gymnasiums_check():
    check_env(pyragym.TextEnv(pyragym.make_env("tripeaks")), skip_render_check=True)
