import numpy as np
import pytest

import pyragym
from pyragym.eval.analysis.positions import find_positions
from pyragym.eval.benchmark import entries
from pyragym.eval.benchmark.suite import load_suite
from pyragym.seeds import TRAINING
from support.cli import cli_error


@pytest.mark.parametrize("version", [1, 2])
def test_the_scale_is_that_of_the_shipped_baselines(version):
    for task in load_suite(version).tasks.values():
        found = (entry.on([task]) for entry in entries.baselines_on(version, task.track))
        runs = {entry.agent: entry.tasks[0] for entry in found if entry.tasks}
        assert runs["tips"].raw == pytest.approx([task.tips], abs=1e-6)
        if task.zero.name in runs:
            assert runs[task.zero.name].raw == pytest.approx([task.zero.score], abs=1e-6)
        for learned in (each for each in runs.values() if each.steps and not each.sees_more):
            # Seeds that forget the hand find the same best play, and then count as one.
            forgets = task.name.startswith("hand-") and max(abs(task.normalise(learned.raw))) < 0.02
            assert len(learned.raw) == 3 or forgets


def test_each_end_of_a_scale_is_known_to_a_fiftieth_of_it():
    for task in load_suite().tasks.values():
        assert max(task.zero.reach, task.one.reach) <= 0.02 * abs(task.one.score - task.zero.score)


def test_nash_conv_has_a_log_scale():
    task = load_suite().tasks["drinking-small"]
    middle = (task.zero.score * task.one.score) ** 0.5
    assert task.normalise([task.zero.score, middle, task.one.score]) == pytest.approx([0, 0.5, 1])
    assert np.isfinite(task.normalise(-1e-9))


def test_the_test_deals_and_tables_are_the_benchmarks_own():
    test, validation = load_suite().tasks, load_suite(name="validation").tasks
    for name, task in test.items():
        deals = [*task.deals[:1], *(position.deal for position in task.positions)]
        assert all(deal > TRAINING.stop for deal in deals)
        assert task.track != "opponents" or task.against != validation[name].against
    first = test["tripeaks"].deals[0]
    assert "deal number" in cli_error("eval", "tripeaks", "tips", "--deal", first)
    with pytest.raises(pyragym.UserError, match="deal number"):
        pyragym.make_env("tripeaks").reset(options={"deal": first})
    assert "unknown agent" in cli_error("eval", "drinking-bluff", "tips", "--against", "habits")


def test_the_test_levels_are_larger_than_any_that_is_trained_on_and_unlike_all_others():
    def rules(game):
        return {str(level.rules) for level in game.variants}

    public = set().union(*(rules(pyragym.random_levels(200, seed)) for seed in range(5)))
    for task in load_suite().tasks_of("levels"):
        small, large = (
            [level.notation.layout.size for level in game.variants]
            for game in (task.training_game, task.game)
        )
        assert max(small) < min(large)
        others = public | rules(load_suite(name="validation").tasks[task.name].game)
        assert not rules(task.game) & others


@pytest.mark.slow
@pytest.mark.parametrize("name", ["honest", "liar", "caller", "odds"])
def test_a_player_who_ignores_the_table_gains_nothing_from_it(name):
    result = pyragym.benchmark(name, tracks=["opponents"])
    assert max(row["score"] for row in result["tasks"]) < 0.05


@pytest.mark.slow
def test_stored_values_are_those_of_the_solvers():
    for task in load_suite().tasks_of("reading"):
        stored = task.positions[:6]
        found = find_positions(task.game, [position.deal for position in stored])
        for then, now in zip(stored, found, strict=True):
            assert (now.moves, now.values) == (then.moves, pytest.approx(then.values, abs=1e-5))
