import itertools
import pickle
import runpy

import numpy as np
import pyspiel
import pytest
from open_spiel.python import policy as spiel_policy
from open_spiel.python.algorithms import ismcts, mcts

import pyragym
from pyragym.envs.drinking import options
from pyragym.envs.drinking.state import CALL, FIRST_CLAIM, FIRST_SHOW
from support.cli import ROOT, cli_json
from support.games import keys, positions

EVERYTHING = {
    "players": 3,
    "rows": 3,
    "recall": [0, 0.5, 1],
    "replace_shown": True,
    "give_take": True,
    "claims_per_card": 2,
    "objective": "titles",
}
GAMES = [
    *map(pyragym.make_game, options.PRESETS),
    pyragym.make_game("drinking-bluff", **EVERYTHING),
]


def played_at_random(game, rng):
    """Each state of one game."""
    state = game.new_initial_state()
    while not state.is_terminal():
        yield state
        if state.is_chance_node():
            outcomes, chances = zip(*state.chance_outcomes(), strict=True)
            state = state.child(rng.choice(outcomes, p=chances))
        else:
            state = state.child(rng.choice(state.legal_actions()))


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.preset)
def test_it_passes_open_spiels_own_test_and_loads_again_from_its_name(game):
    spiel = pyragym.open_spiel_game(game)
    pyspiel.random_sim_test(spiel, num_sims=1, serialize=True, verbose=False)
    assert pyspiel.load_game(str(spiel)).game == pickle.loads(pickle.dumps(spiel)).game == game


@pytest.mark.parametrize("game", GAMES[1:], ids=lambda game: game.preset)
def test_strings_and_tensors_tell_apart_the_same_information_states(game):
    spiel, rng = pyragym.open_spiel_game(game), np.random.default_rng(0)
    pairs = {
        (state.information_state_string(), np.array(state.information_state_tensor()).tobytes())
        for _ in range(3 if game.options["hand"] > 2 else 100)
        for state in played_at_random(spiel, rng)
        if state.is_player_node()
    }
    strings, tensors = map(set, zip(*pairs, strict=True))
    assert len(pairs) == len(strings) == len(tensors) > 20


def test_a_slip_is_a_chance_node_that_nobody_sees():
    spiel = pyragym.open_spiel_game("drinking-bluff", players=2, hand=3, rows=3, recall=[0.7, 1])
    dealt = spiel.new_initial_state()
    for rank in [0, 1, 2, 3, 4, 5, 0, 6, 7, 8, 9, 10]:  # seat 0 holds the first flip in slot 0
        dealt.apply_action(rank)
    assert dict(dealt.chance_outcomes()) == pytest.approx({0: 0.7, 1: 0.1, 2: 0.1, 3: 0.1})
    before, after = set(), []
    for slip in (0, 1):
        state = dealt.child(slip)
        for action in [0] * 5 + [FIRST_CLAIM, CALL]:
            state.apply_action(action)
        before.add(state.information_state_string(0))
        after.append(state.child(FIRST_SHOW).information_state_string(0).split(", ")[-1])
    assert len(before) == 1 and after == ["slot 0 shows A", "slot 0 shows 2"]


class OursInSpiel(spiel_policy.Policy):
    def __init__(self, agent):
        super().__init__(pyragym.open_spiel_game(agent.game), range(agent.game.players))
        self.agent = agent

    def action_probabilities(self, state, player_id=None):
        view = self.agent.game.views(state.table())
        chances = self.agent.decide_afresh(view, keys(1)).probabilities[0]
        return {action: chances[action] for action in state.legal_actions()}


def test_a_policy_is_an_agent_that_plays_as_it_says():
    game = pyragym.make_game("drinking-memory")
    tips, views = pyragym.make_agent("tips", game), game.views(positions(game, 2))
    ours, theirs = (
        agent.decide_afresh(views, keys(len(views))).probabilities
        for agent in (tips, pyragym.make_agent(OursInSpiel(tips), game))
    )
    assert np.allclose(ours, theirs)
    with pytest.raises(pyragym.UserError, match=r"is a policy for .*drinking-memory"):
        pyragym.make_agent(OursInSpiel(tips), "drinking-small")


def test_a_file_can_name_a_policy(here):
    (here / "mine.py").write_text(
        "import pyragym\nfrom open_spiel.python.policy import UniformRandomPolicy\n"
        "even = UniformRandomPolicy(pyragym.open_spiel_game('drinking-small'))\n"
    )
    result = cli_json(
        "eval", "drinking-small", "py:mine.py:even", "--baseline", "random", "--deals", 20
    )
    assert result["agents"][0]["difference"] == 0


def trained_in_cpp(game):
    solver = pyspiel.OutcomeSamplingMCCFRSolver(game)
    for _ in range(200):
        solver.run_iteration()
    return solver


def test_a_policy_in_cpp_plays_only_if_it_knows_the_game(here):
    for game in pyspiel.load_game("kuhn_poker"), pyragym.open_spiel_game("drinking-medium"):
        solver = trained_in_cpp(game)
        with pytest.raises(pyragym.UserError, match="knows no first turn of drinking-small"):
            pyragym.make_agent(solver.average_policy(), "drinking-small")
    (here / "mine.py").write_text(
        "import pyragym, pyspiel\n"
        "solver = pyspiel.OutcomeSamplingMCCFRSolver(pyragym.open_spiel_game('drinking-small'))\n"
        "[solver.run_iteration() for _ in range(200)]\n"
        "policy, even = solver.average_policy(), pyspiel.UniformPolicy()\n"
    )
    agents = "py:mine.py:policy", "py:mine.py:even"
    result = cli_json("eval", "drinking-small", *agents, "--baseline", "random", "--deals", 100)
    assert [row["difference"] != 0 for row in result["agents"]] == [True, False]


def test_a_policy_that_forgets_the_game_is_refused_from_then_on():
    class Table:  # as one in C++ behaves once its solver has been freed
        is_alive = True

        def action_probabilities(self, state):
            return {state.legal_actions()[0]: 1.0} if self.is_alive else {}

    agent = pyragym.make_agent(table := Table(), "drinking-small")
    pyragym.evaluate("drinking-small", agent, 2)
    table.is_alive = False
    with pytest.raises(pyragym.UserError, match="solver has been freed"):
        pyragym.evaluate("drinking-small", agent, 2)


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.preset)
def test_a_resampled_state_looks_the_same_to_the_player_and_differs_in_secret(game):
    spiel, rng = pyragym.open_spiel_game(game), np.random.default_rng(0)
    states = [state for state in played_at_random(spiel, rng) if state.is_player_node()]
    secrets = set()
    for state, player in itertools.product(states[::3], range(2)):
        world = state.resample_from_infostate(player, rng.random)
        assert world.information_state_string(player) == state.information_state_string(player)
        assert world.legal_actions() == state.legal_actions()
    for _ in range(20):
        world = states[0].resample_from_infostate(0, rng.random).table()
        secrets.add((world["pyramid"] // 4).tobytes())
    assert len(secrets) > 1


def test_is_mcts_runs_in_python_and_is_refused_in_cpp():
    spiel, rng = pyragym.open_spiel_game("drinking-small"), np.random.RandomState(0)
    state = next(each for each in played_at_random(spiel, rng) if each.is_player_node())
    bot = ismcts.ISMCTSBot(spiel, mcts.RandomRolloutEvaluator(1, rng), 2.0, 50, random_state=rng)
    assert bot.step(state) in state.legal_actions()
    bot = pyspiel.ISMCTSBot(0, pyspiel.RandomRolloutEvaluator(1, 0), 2.0, 50)
    with pytest.raises(pyragym.UserError, match=r"algorithms\.ismcts"):
        bot.step(state)
    kuhn = pyspiel.load_game("kuhn_poker").new_initial_state().child(0).child(1)
    assert bot.step(kuhn) in kuhn.legal_actions()


def test_a_solitaire_is_refused():
    with pytest.raises(pyragym.UserError, match="no form in OpenSpiel"):
        pyragym.open_spiel_game("golf")


@pytest.mark.slow
@pytest.mark.xdist_group("small game")
def test_our_nash_conv_of_the_examples_learner_is_open_spiels(monkeypatch):
    monkeypatch.setattr("sys.argv", ["open_spiel_mccfr.py", "300"])
    found = runpy.run_path(str(ROOT / "examples/open_spiel_mccfr.py"))
    assert found["ours"] == pytest.approx(found["theirs"], abs=1e-9)
    assert 0 < found["ours"] < 7.6
