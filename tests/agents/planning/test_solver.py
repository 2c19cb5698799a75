import functools
import math
import os
import random
from pathlib import Path

import numba
import numpy as np
import pytest

import pyragym
from pyragym import seeds
from pyragym.agents.planning.solver import solve_state
from pyragym.envs.compiled.bits import bit_indices
from pyragym.eval.analysis import solutions
from pyragym.eval.winnable import first_winnable
from support.games import SOLITAIRES, every_combination, step


@functools.cache
def refresher(legal_actions):
    @numba.njit
    def refresh(states):
        states[0].legal = legal_actions(states[0])

    return refresh


def small_position(game, rng):
    """A well-formed position with few cards, of few ranks so that it is full of choices."""
    is_pyramid, layout = game.family.name == "pyramid", game.notation.layout
    if is_pyramid:
        lows = rng.sample([1, 2, 3] * 3, rng.randrange(4, 8))
        ranks = [r for low in lows for r in (low, 13 - low)] + [13] * rng.randrange(3)
    else:
        ranks = rng.sample([1, 2, 3, 4, 12, 13] * 4, 16)
    rng.shuffle(ranks)
    slots = []
    for _ in range(rng.randrange(3, min(len(ranks) - 2, 11))):
        # A card can be there only if those beneath it are.
        supported = [s for s in range(28) if set(bit_indices(layout.lies_on[s])) <= set(slots)]
        slots.append(rng.choice([slot for slot in supported if slot not in slots]))
    first_in_piles = 52 - len(ranks) + len(slots)
    places = [*slots, *range(first_in_piles, 52)]

    states = game.deal([0])
    state, remaining = states[0], sum(1 << place for place in places)
    state["cards"][:] = 0
    state["cards"][places] = [4 * rank + ranks[:i].count(rank) for i, rank in enumerate(ranks)]
    state["cards_left"] = len(slots if game.options.get("relaxed", True) else places)
    if is_pyramid:
        state["remaining"], state["seen"] = remaining, 52
        state["cursor"] = rng.randrange(first_in_piles, 53)
        state["idle_passes"] = rng.randrange(3)
    else:
        state["remaining"], state["cursor"] = remaining % 2**28, first_in_piles + 1
        state["waste"][0] = state["cards"][first_in_piles]
        state["face_up_by_rank"][:] = state["face_up"] = 0
        for slot in slots:
            if not layout.covers[slot] & remaining:
                state["face_up"] |= 1 << slot
                state["face_up_by_rank"][state["cards"][slot] // 4] |= 1 << slot
    refresher(game.notation.position.legal_actions)(states)
    return states


def fewest_moves(game, states):
    """Breadth first through every move, merging only positions that are the same in every field."""
    fields = ["remaining", "cursor"]
    fields += ["redeals_left", "idle_passes"] if game.family.name == "pyramid" else []
    for moves in range(1, 1000):
        parents, actions = np.nonzero(game.masks(states))
        if len(parents) == 0:
            return math.inf
        states = states.take(parents)
        if step(game, states, actions.copy()).any():
            return moves
        columns = [states[field] for field in fields]
        if game.family.name == "tripeaks":
            columns.append(states["waste"][np.arange(len(states)), states["waste_size"] - 1])
        states = states.take(np.unique(np.stack(columns, 1), axis=0, return_index=True)[1])
    raise AssertionError("the game does not end")


@pytest.mark.slow
@pytest.mark.parametrize(("family", "each"), [("pyramid", 8), ("tripeaks", 150)])
def test_pruning_loses_nothing_under_any_options(family, each):
    rng, outcomes = random.Random(0), []
    for rules in every_combination(family) * each:
        game = pyragym.make_game(family, **rules)
        position = small_position(game, rng)
        fewest = fewest_moves(game, position)
        outcomes.append(fewest < math.inf)
        assert solve_state(game, position).solvable == outcomes[-1], rules
        shortest = solve_state(game, position, shortest=True)
        assert (len(shortest.actions) or math.inf) == fewest, rules
    assert 0.2 < np.mean(outcomes) < 0.8


@pytest.mark.parametrize(
    ("preset", "verdicts", "lengths"), [("pyramid-microsoft", 500, 5), ("tripeaks-wrap", 150, 25)]
)
def test_published_verdicts_and_shortest_lengths(preset, verdicts, lengths):
    """`benchmarks/reference_decks.py` checks every length, which takes minutes."""
    if "PYRAGYM_REFERENCE_DECKS" not in os.environ:
        pytest.skip("PYRAGYM_REFERENCE_DECKS names no folder")
    folder = Path(os.environ["PYRAGYM_REFERENCE_DECKS"])
    decks = (folder / "decks.txt").read_text().splitlines()[:verdicts]
    published = list(map(int, (folder / f"{preset}-shortest.txt").read_text().split()))
    assert [pyragym.solve(preset, deck=deck).solvable for deck in decks] == [
        n > 0 for n in published
    ]
    found = [
        len(pyragym.solve(preset, deck=deck, shortest=True).actions) for deck in decks[:lengths]
    ]
    assert found == published[:lengths]


@pytest.mark.parametrize(
    ("preset", "share", "sample"),
    [
        ("pyramid", 0.0680, math.inf),
        ("pyramid-forced", 0.0236, 100_000),
        ("pyramid-relaxed", 0.0902, math.inf),
        ("pyramid-covering", 0.1592, math.inf),
        ("pyramid-redeal", 0.67, 2000),
        ("pyramid-microsoft", 998 / 1500, 1500),
        ("tuts-tomb", 0.58, 2000),
        ("tripeaks", 0.73, 2000),
        ("tripeaks-wrap", 1457 / 1500, 1500),
        ("golf", 0.456, 1000),
        ("golf-wrap", 0.935, 1000),
        ("black-hole", 0.8694, 1_000_000),
        ("level", 0.73, 2000),
        ("klondike", 0.81945, 1_000_000),
        ("klondike-classic", 0.81945, 1_000_000),
        ("klondike-draw1", 0.9048, 1_000_000),
    ],
)
def test_the_winnable_suites_are_the_solvers_and_agree_with_other_peoples_shares(
    preset, share, sample
):
    for source, deals in seeds.WINNABLE_SOURCES.items():
        stored = seeds.winnable(preset, source)
        assert stored[:5] == first_winnable(pyragym.make_game(preset), deals, 5)
        assert stored == sorted(set(stored)) and stored[-1] in deals
    suite = seeds.winnable(preset)
    tried = suite[-1] + 1
    standard_error = math.sqrt(share * (1 - share) * (1 / tried + 1 / sample))
    assert abs(len(suite) / tried - share) < 3 * standard_error


def test_a_limit_gives_unknown_and_never_no():
    verdicts = [pyragym.solve("tripeaks-wrap", deal, nodes=40).solvable for deal in range(10)]
    assert None in verdicts and False not in verdicts
    hard = max(range(40), key=lambda deal: pyragym.solve("tripeaks", deal).nodes)
    assert pyragym.solve("tripeaks", hard, shortest=True, memory_mb=1).is_shortest is False


def test_a_game_in_progress_is_solved_and_left_as_it_was():
    env = pyragym.make_env("pyramid-microsoft", suite="winnable", reward="shaped")
    env.reset(seed=0)
    assert env.unwrapped.deal in seeds.winnable("pyramid-microsoft", "training")
    for action in pyragym.solve(env).actions[:10]:
        env.step(action)
    before = env.unwrapped.get_state()
    solution = pyragym.solve(env)
    assert env.unwrapped.get_state() == before
    for action, name in zip(solution.actions, solution.moves, strict=True):
        assert env.unwrapped.legal_moves()[action] == name
        info = env.step(action)[4]
    assert info["is_success"]
    assert (pyragym.solve(env).solvable, pyragym.solve(env).actions) == (True, [])


def test_a_solution_that_does_not_win_is_never_reported(monkeypatch):
    def cut_short(*arguments):
        verdict = solve_state(*arguments)
        return verdict._replace(actions=verdict.actions[:-1])

    monkeypatch.setattr(solutions, "solve_state", cut_short)
    with pytest.raises(AssertionError, match="do not win"):
        pyragym.solve("tripeaks", seeds.winnable("tripeaks")[0])


@pytest.mark.parametrize("preset", SOLITAIRES)
def test_clairvoyant_wins_every_winnable_deal_and_is_labelled(preset):
    result = pyragym.evaluate(preset, "clairvoyant", 12, suite="winnable")
    assert (result["agents"][0]["mean"], result["agents"][0]["undecided"]) == (1, 0)
    assert "clairvoyant (ceiling)" in str(result)
