"""`best` and `search`."""

import functools
import json
import subprocess
import sys
import warnings

import numpy as np
import pytest

import pyragym
from pyragym.agents.neural.shipped import network_file, shipped_names
from pyragym.agents.planning import expectimax, guides
from pyragym.envs.compiled.jit import copy_states
from pyragym.envs.plug_ins import PRESETS
from support.games import positions, step
from support.levels import EXAMPLES

SHIPPED = [preset for preset in PRESETS if preset not in ("drinking-small", "drinking-medium")]
BLUFF_MODE = ("drinking-bluff", "drinking-memory")


@pytest.mark.parametrize("preset", SHIPPED)
def test_each_preset_ships_a_small_network_with_its_command(preset):
    rules, name = pyragym.make_game(preset), preset
    game = "levels" if preset == "level" else preset  # a folder of them
    if rules.family.name == "klondike":  # one that can look through a stock can play a spread one
        game, name = "klondike-classic", shipped_names(rules)["best"]
    assert network_file(rules, name).with_suffix(".safetensors").stat().st_size < 1_000_000
    description = json.loads(network_file(rules, name).read_text())
    command = description["training"]["command"]
    if preset in BLUFF_MODE:
        assert command == "python benchmarks/train_bluffers.py"
    else:
        assert command.startswith(f"pyragym train {game} ")
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        pyragym.make_agent("best", preset)


@pytest.mark.parametrize(
    ("preset", "deals", "suite"),
    [
        ("tripeaks", 2000, "test"),
        ("pyramid", 2000, "winnable"),
        ("pyramid-microsoft", 500, "test"),
        ("pyramid-redeal", 500, "test"),
        ("tuts-tomb", 2000, "test"),
        ("golf", 1000, "test"),
        ("golf-wrap", 500, "test"),
        ("golf-strict", 1000, "test"),
        ("black-hole", 100, "test"),
        ("drinking-bluff", 200, "test"),
        ("drinking-quick", 500, "test"),
    ],
)
def test_best_beats_tips(preset, deals, suite):
    assert pyragym.evaluate(preset, "best", deals, suite=suite)["agents"][0]["difference_low"] > 0


@pytest.mark.slow
@pytest.mark.parametrize("level", sorted(EXAMPLES.glob("*.txt")), ids=lambda path: path.stem)
def test_one_network_beats_tips_on_each_level_that_it_never_trained_on(level):
    trained_on = json.loads(network_file(pyragym.make_game("level"), "level").read_text())[
        "options"
    ]["layout"]
    assert pyragym.make_game(level).options["layout"] not in trained_on
    with warnings.catch_warnings(action="error"):
        deals = 20_000 if level.stem in ("diamond", "gates", "stairs") else 2000  # small gains
        assert pyragym.evaluate(level, "best", deals)["agents"][0]["difference_low"] > 0


@pytest.mark.parametrize("preset", BLUFF_MODE)
def test_solid_beats_odds_and_mixed_at_any_table_size_and_is_not_best(preset):
    with warnings.catch_warnings(action="error"):
        solid = pyragym.make_agent("solid", preset, players=8)
    for table in ("odds", "mixed"):
        result = pyragym.evaluate(preset, ["solid", "best"], 500, against=table, baseline="solid")
        assert result["baseline"]["low"] > 0
    assert result["agents"][1]["difference_low"] > 10 and solid.name == "solid"
    with pytest.raises(pyragym.UserError, match="solid plays drinking-bluff"):
        pyragym.make_agent("solid", "drinking-quick")


@pytest.mark.parametrize(
    "games",
    [
        [("pyramid-relaxed", {"redeals": 3}), ("pyramid-microsoft", {"redeals": 3})],
        [("pyramid", {"relaxed": True}), ("pyramid-relaxed", {})],
        [("level", {"layout": "black-hole"}), ("black-hole", {})],
        [("level", {"layout": "tripeaks", "wrap": True}), ("tripeaks-wrap", {})],
        [("level", {"layout": "golf", "stock": 14}), ("golf-wrap", {"wrap": False, "stock": 14})],
        [("drinking-bluff", {"recall": 0.8, "unit": "points"}), ("drinking-memory", {})],
    ],
    ids=str,
)
def test_the_rules_alone_decide_how_best_plays(games):
    payoffs = []
    with warnings.catch_warnings(action="error"):
        for preset, rules in games:
            pyragym.evaluate(preset, "best", 100, rules=rules, on_payoffs=payoffs.append)
    assert np.array_equal(*payoffs) and payoffs[0].any()


@pytest.mark.parametrize(
    ("preset", "rules", "deals"),
    [
        ("pyramid-relaxed", {"redeals": 3}, 1000),
        ("pyramid-relaxed", {"open_stock": False, "redeals": 1}, 2000),
        ("pyramid", {"draw": 3, "redeals": "unlimited"}, 500),
        ("drinking-memory", {}, 500),
        ("drinking-bluff", {"players": 7, "cap": 10, "objective": "titles", "recall": 0.8}, 300),
        ("drinking-bluff", {"players": 7, "cap": 10, "objective": "sober", "recall": 0}, 100),
    ],
    ids=str,
)
def test_best_beats_tips_under_other_options(preset, rules, deals):
    assert pyragym.evaluate(preset, "best", deals, rules=rules)["agents"][0]["difference_low"] > 0


@pytest.mark.slow
@pytest.mark.parametrize("agent", ["best", "search:50"])
def test_a_game_that_is_lost_is_still_played_for_its_cards(agent):
    result = pyragym.evaluate("golf", agent, 1000)
    assert result["agents"][0]["cards_left"] < result["baseline"]["cards_left"] + 0.3


@pytest.mark.slow
def test_best_plays_without_torch():
    code = (
        "import sys, pyragym\n"
        "pyragym.evaluate('tripeaks', 'best', 5, baseline='best')\n"
        "assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def exact_chances(game, view):
    """The fair chance of winning after each legal action, by plain recursion over the unseen."""
    seen_places = game.solitaire.seen_places

    def after(view, action):
        tried = copy_states(view)
        step(game, tried, [action])
        new = seen_places(tried[0]) & ~seen_places(view[0])
        return deal(view, action, [place for place in range(52) if new >> place & 1], [])

    def deal(view, action, places, dealt):
        if len(dealt) == len(places):
            state = copy_states(view)
            state["cards"][0, places] = [4 * rank for rank in dealt]
            step(game, state, [action])
            return value(state.tobytes())
        left = [view[0].unseen[rank] - dealt.count(rank) for rank in range(1, 14)]
        outcomes = [(n, [*dealt, rank]) for rank, n in enumerate(left, 1) if n]
        return sum(n * deal(view, action, places, ranks) for n, ranks in outcomes) / sum(left)

    @functools.cache
    def value(as_bytes):
        state = np.frombuffer(as_bytes, view.dtype)
        actions = np.flatnonzero(game.masks(state)[0])
        return max((after(state, a) for a in actions), default=float(state[0].cards_left == 0))

    return {action: after(view, action) for action in np.flatnonzero(game.masks(view)[0])}


def test_search_finds_the_exact_fair_value_of_small_endgames():
    """Averaging over solved deals would give higher values than these."""
    game = pyragym.make_game("tripeaks")
    views = game.views(positions(game, 1500, "tips"))
    unseen = views["unseen"][:, 1:].sum(axis=1)
    views = views[
        (unseen == 3) & (np.bitwise_count(views["legal"]) > 1) & (views["cards_left"] < 6)
    ]
    guide, checked = pyragym.make_agent("best", game), 0
    expectimax_search = guides.compiled_search(game.solitaire, guide.features)
    network = *guide.packed, guide.packed.new_units()
    for row in range(len(views)):
        view, tree = (
            views[row : row + 1].copy(),
            np.zeros(expectimax.tree_size(5000, game.action_count), expectimax.NODE),
        )
        expectimax_search(view, 5000, True, tree, network, np.zeros((1, game.action_count)))
        moves = tree[1 : 1 + tree[0]["children"]]
        # Followed to the end of the game along every line that matters.
        for move in moves[(moves["children"] > 0) & (moves["urgency"] < 1e-9)]:
            exact = exact_chances(game, view)[move["label"]]
            assert move["value"] == pytest.approx(exact, abs=1e-6)
            checked += 0 < exact < 1
    assert checked >= 3


@pytest.mark.parametrize("nodes", [1, 14, 200])
@pytest.mark.parametrize("rules", [{}, {"draw": 3, "redeals": 1}])
def test_the_tree_stays_within_its_array(nodes, rules):
    game = pyragym.make_game("pyramid", **rules)
    guide = pyragym.make_agent("best", "pyramid")
    views = game.views(positions(game, 20, "tips"))
    tree = np.zeros(expectimax.tree_size(nodes, game.action_count) + 5000, expectimax.NODE)
    network = *guide.packed, guide.packed.new_units()
    values = np.zeros((len(views), game.action_count))
    guides.compiled_search(game.solitaire, guide.features)(
        views, nodes, True, tree, network, values
    )
    assert values.any() and not values[~game.masks(views)].any()
    assert not tree[-5000:].view(np.uint8).any()


def test_with_unlimited_redeals_search_reaches_the_ceiling():
    assert pyragym.evaluate("tuts-tomb", "search", 30, suite="winnable")["agents"][0]["mean"] == 1


@pytest.mark.slow
def test_search_repeats_and_gains_from_the_exact_solution():
    rows = [
        pyragym.evaluate("pyramid-microsoft", "search:50", 600, baseline="best", workers=workers)
        for workers in (1, 2)
    ]
    first, second = (result["agents"][0] | {"seconds_per_game": 0} for result in rows)
    assert first == second and first["difference_low"] > 0


@pytest.mark.parametrize("name", ["search:0", "search:many", "search:", "search:-5"])
def test_a_bad_budget(name):
    with pytest.raises(pyragym.UserError, match="search:NODES must be a whole number"):
        pyragym.make_agent(name, "tripeaks")
