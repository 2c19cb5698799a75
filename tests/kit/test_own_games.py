"""A game from outside the package runs on everything that is shared."""

import dataclasses
import warnings

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test

import pyragym
from pyragym import kit
from pyragym.envs.notation.replays import read_replays
from support.cli import cli, cli_error, cli_json
from support.own_games import DARE, STACKS, TAKE_BACK, TO_PILE
from support.plug_ins import climb, registered
from support.web import Tab, client, ok

pytestmark = pytest.mark.xdist_group("own games")  # so that only one process compiles them
CLIMB = climb()
TINY = ("--steps", 1, "--deals", 20, "--set", "validation_deals=20")


@pytest.fixture(scope="module", autouse=True)
def own_games():
    bare = dataclasses.replace(CLIMB.RULES, name="bare", presets={}, suits_matter=True)
    with registered(CLIMB.CLIMB, bare, STACKS, DARE):
        yield


def ranks_of(deal):
    return (pyragym.make_game("pyramid").deal([deal])["cards"][0, :12] >> 2).tolist()


def greedy_wins(deal, ties):
    """The rules again, in plain Python."""
    kept = [0]
    for rank in ranks_of(deal):
        if rank + ties > kept[-1]:
            kept.append(rank)
    return len(kept) > 4


@pytest.mark.parametrize("name", ["climb", "climb-easy", "stacks", "dare"])
def test_it_passes_the_check(name):
    assert pyragym.check_game(name, 30)["positions"] > 100


def test_it_is_a_gymnasium_env():
    env = gym.make("pyragym/Climb-v0", ties=True, reward="shaped").unwrapped
    with warnings.catch_warnings(action="error"):
        check_env(env, skip_render_check=True)
    env.reset(options={"deal": 1})
    assert env.legal_moves() == {0: "keep", 1: "draw"} and "is 5d" in env.describe()
    assert env.step(0)[1] == 0.5 / 4


def test_it_is_a_batch():
    envs = gym.make_vec("pyragym/Climb-v0", 200)
    _, info = envs.reset(options={"deal": list(range(200))})
    won, is_over = np.zeros((2, 200), bool)
    while not is_over.all():
        _, rewards, ended, _, info = envs.step(info["action_mask"].argmax(axis=1))
        won |= (rewards == 1) & ~is_over
        is_over |= ended
    assert won.tolist() == [greedy_wins(deal, ties=False) for deal in range(200)]


def test_it_is_evaluated():
    result = pyragym.evaluate("climb-easy", ["random", "greedy", "tips:none"], 500)
    _, greedy, no_tips = result["agents"]
    assert greedy["wins"] == no_tips["wins"] == sum(greedy_wins(d, ties=True) for d in range(500))
    assert greedy["difference_high"] < 0 and "greedy is worse than tips" in str(result)
    assert "climb-easy  ties=true" in cli("games").out


def test_without_tips_the_baseline_is_the_simple_player():
    assert pyragym.evaluate("bare", "random", 50)["baseline"]["agent"] == "greedy"

    def stay_if_high(view, _rng):
        return "stay" if view.state.cards[view.seat] > 30 else "fold"

    result = pyragym.evaluate("dare", stay_if_high, 500)
    assert result["against"] == ["random"] * 2 and result["agents"][0]["difference_low"] > 0


def test_the_solver_needs_no_pruning():
    def longest_rise(ranks):
        longest = {}
        for rank in ranks:
            longest[rank] = 1 + max([n for lower, n in longest.items() if lower < rank], default=0)
        return max(longest.values())

    verdicts = [pyragym.solve("climb", deal).solvable for deal in range(60)]
    assert verdicts == [longest_rise(ranks_of(deal)) >= 4 for deal in range(60)]
    assert not all(verdicts)


def test_the_solver_ends_where_play_goes_round_in_circles():
    game = pyragym.make_game("stacks")

    def can_win(deal):
        """Breadth first, keeping one of each position."""
        states = game.deal([deal])
        while len(states) and states["cards_left"].all():
            rows, actions = np.nonzero(game.masks(states))
            states = game.after(states.take(rows), actions)
            states = states.take(np.unique(states["piles"], axis=0, return_index=True)[1])
        return len(states) > 0

    verdicts = [pyragym.solve(game, deal).solvable for deal in range(8)]
    assert verdicts == [can_win(deal) for deal in range(8)]
    assert set(verdicts) == {True, False}


def test_a_game_stops_at_its_stated_length_and_a_step_back_costs_reward():
    env = pyragym.make_env("stacks", reward="shaped")
    env.reset(options={"deal": 0})
    steps = [env.step(action) for action in [0, TAKE_BACK] * 6]
    assert [reward for _, reward, *_ in steps] == [0.5 / 6, -0.5 / 6] * 6
    assert [ended for _, _, ended, *_ in steps] == [False] * 11 + [True]


def test_a_search_deals_each_unseen_card_where_suits_matter():
    """The guide's value is whether the card that the first move shows is red."""

    def guide(observations, masks):
        return masks

    guide.values = lambda observations: np.isin(np.rint(observations[:, 0] * 55) % 4, (1, 2))
    env = pyragym.make_env("stacks").unwrapped
    env.reset(options={"deal": 0})
    view = env.view()
    reds = sum(kit.suit_of(card) in (1, 2) for card in view.state.cards if card)
    value = pyragym.make_agent(guide, "stacks").values(view)["action 0"]
    assert value == pytest.approx((26 - reds) / 49)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "agent"), [("climb", "search:20:guide=greedy"), ("bare", "search")]
)
def test_a_scripted_player_guides_a_search_that_beats_it(game, agent):
    (row,) = pyragym.evaluate(game, agent, 200, baseline="greedy")["agents"]
    assert row["difference_low"] > 0.1


def test_a_reader_plays_it_and_loses_by_nonsense_even_where_every_action_is_legal(here):
    prompts = []

    def keep_if_possible(prompt):
        prompts.append(prompt)
        return "<answer>keep</answer>"

    reader = pyragym.agents.TextAgent(keep_if_possible, "climb", tips=True)
    (row,) = pyragym.evaluate("climb", reader, 20)["agents"]
    assert row["wins"] == sum(greedy_wins(deal, ties=False) for deal in range(20))
    assert "You win by keeping 4" in prompts[0] and "a few ranks above" in prompts[0]

    babbler = pyragym.agents.TextAgent(lambda _prompt: "hello", "climb")
    assert pyragym.evaluate("climb", babbler, 3, record="lost")["agents"][0]["illegal_moves"] == 3
    assert all(replay.forfeited for replay in read_replays("lost"))
    env = pyragym.TextEnv(pyragym.make_env("dare", seat=0), retries=0)
    assert "Legal moves:\nfold\nstay" in env.reset(seed=0)[0]
    assert env.step("hello")[1:3] == (-1, True)


@pytest.mark.slow
def test_people_play_it_in_the_terminal(here):
    moves = pyragym.solve("climb", 1).moves
    typed = ["kepe", "hint", "draw", "undo", *moves]
    out = cli("play", "climb", "--deal", 1, "--save", "games", typed=typed).out
    assert "did you mean 'keep'" in out and "chance of winning" in out and "You won" in out
    assert "card 1 of 12 is 5d" in cli("replay", "games").out
    assert cli_json("blunders", "games", "--samples", 5)["hindsight"]["winnable"]

    out = cli("play", "dare", "--deal", 1, "--save", "table", typed=["hint", "stay", "no"]).out
    assert "0:5d" in out and " 1:" not in out and "your move (fold, stay)" in out
    assert next(read_replays("table")).moves[0] == 1


@pytest.mark.slow
def test_the_browser_offers_a_game_with_a_picture_and_takes_a_card_to_its_target(here):
    api = client()
    assert {entry["game"] for entry in ok(api.get("menu"))} & {"stacks", "climb", "dare"} == {
        "stacks"
    }
    tab = Tab(api, "stacks", deal="0")
    move = next(m for m in tab.screen["solitaire"]["moves"] if TO_PILE <= m["action"] < TAKE_BACK)
    tab.step("pick", places=move["places"])
    assert len(move["places"]) == 2 and tab.replay.moves == (move["action"],)
    tab.step("ask-for-hint")
    assert ok(tab.get("hint"))["text"]
    tab.step("give-up")
    assert [row["name"] for row in ok(tab.post("rivals"))["results"]][1:] == ["greedy", "search"]
    assert ok(tab.get("review"))["hindsight"]


@pytest.mark.slow
@pytest.mark.parametrize("game", ["bare", "dare"])
def test_it_trains_from_its_observation(game, here):
    assert cli_json("train", game, *TINY, "--out", "run")["steps"] > 0
    assert '"network": "mlp"' in (here / "run/config.json").read_text()
    assert cli("report", "run", "--deals", 20).status == 0
    if game == "bare":
        assert cli_json("eval", game, "search:60:guide=run", "--deals", 5)["agents"]
    else:
        assert cli_json("exploit", game, "run", *TINY)["responses"]


@pytest.mark.filterwarnings("ignore")
def test_a_table_is_a_pettingzoo_env():
    api_test(pyragym.aec_env("dare"), 20)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("eval climb best", "best plays pyramid, not climb"),
        ("eval bare tips", "bare has no tips; its baseline is greedy"),
        ("tips bare", "bare has no tips"),
        ("explain climb tips", "nothing to count"),
        ("train climb --network moves", "no move features"),
        ("advise climb position.txt", "no way to type"),
        ("solve climb --deal 1 --fair", "no way to type"),
        ("sweep sweep.toml", "install that game"),
        ("eval climb tips --ray auto", "install that game"),
    ],
)
def test_what_it_leaves_out_is_refused_in_one_line(command, message, here):
    (here / "position.txt").write_text("5d")
    (here / "sweep.toml").write_text("games = ['climb']")
    assert message in cli_error(*command.split())


def test_its_rules_run_uncompiled():
    game, seen = kit.Uncompiled("climb", deal=1, ties=True), []
    while game.legal_actions:
        seen.append(kit.rank_of(game.view().cards[game.state.cursor]))
        game.step(game.legal_actions[-1])
    assert seen == ranks_of(1) and game.state.ties and game.observe().sum() == 4


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"action_count": 100}, "action_count of climb must be a whole number from 1 to 63"),
        ({"most_moves": 5000}, "most_moves of climb must be a whole number from 1 to 2000"),
        ({"name": "My Game"}, "small letters"),
        ({"step": lambda state, action: None}, "needs @kit.kernel"),
        ({"encodings": []}, "observation called 'float'"),
        ({"state": kit.TableState}, "subclass of SolitaireState"),
        ({"name": "golf", "presets": {}}, "already a game called golf"),
        ({"name": "other"}, "already a game called climb"),
    ],
)
def test_a_limit_is_refused_where_the_game_is_defined(changes, message):
    with pytest.raises(pyragym.UserError, match=message):
        pyragym.register_game(dataclasses.replace(CLIMB.RULES, **changes))
