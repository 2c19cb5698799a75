"""One training run, from an empty folder to its result on test deals."""

import dataclasses
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import torch

from pyragym.agents.weights import save_network, write_json
from pyragym.envs.errors import UserError, one_of, whole_number
from pyragym.envs.games import Game, make_game
from pyragym.envs.policy import name_of
from pyragym.eval import Evaluation
from pyragym.train.budget import Budget
from pyragym.train.course import Course, SolitaireCourse, ValueCourse
from pyragym.train.run_folder import append_metrics, command_line, create_run_folder
from pyragym.train.self_play import BestResponseCourse, SelfPlayCourse
from pyragym.train.settings import Settings, ValueSettings, default_settings, default_value_settings

_METRICS_ROWS = 100  # about this many a run

Progress = Callable[[float, str], None]  # (the share done, a line of status)


class Run(NamedTuple):
    folder: Path
    steps: int
    result: Evaluation  # the best weights, on test deals


def train(
    game: str | Game,
    *,
    algo: str = "ppo",
    against: Any = None,
    all_table_sizes: bool = False,
    minutes: float | None = None,
    steps: int | None = None,
    out: str | Path | None = None,
    seed: int = 0,
    deals: int | None = None,
    rules: Mapping[str, Any] | None = None,
    settings: Settings | ValueSettings | None = None,
    workers: int | None = None,
    progress: Progress = lambda _share, _status: None,
) -> Run:
    """Train a policy, keep the weights that do best on validation deals, and test those.

    `algo` is "ppo" (MaskablePPO) or, for a solitaire, "value". The drinking game trains by
    self-play, with `all_table_sizes` at tables of 2 to 8, or `against` opponents as in `evaluate`.
    `minutes` covers learning and validation, and not compiling or the test on `deals` deals.
    """
    game = make_game(game, **(rules or {}))
    if all_table_sizes and (game.is_solitaire or against is not None):
        raise UserError("training at all table sizes needs self-play in a drinking game")
    if one_of("algorithm", algo, ("ppo", "value")) == "value":
        if not game.is_solitaire or against is not None:
            raise UserError("value learning is for a solitaire, with no opponents; use ppo")
        settings = settings or default_value_settings(game)
    settings = settings or default_settings(game, self_play=against is None)
    budget = Budget(minutes, steps, settings.minutes)
    course: Course
    if isinstance(settings, ValueSettings):
        course = ValueCourse(game, settings, deals, workers)
    elif against is not None:
        course = BestResponseCourse(game, settings, deals, workers, against)
    elif game.is_solitaire:
        course = SolitaireCourse(game, settings, deals, workers)
    else:
        settings = dataclasses.replace(settings, all_table_sizes=all_table_sizes)
        course = SelfPlayCourse(game, settings, deals, workers)
    return run_course(course, budget, seed, out, progress)


def run_course(
    course: Course, budget: Budget, seed: int, out: str | Path | None, progress: Progress
) -> Run:
    game, seed = course.game, whole_number("seed", seed, 0, 2**32 - 1)
    config = {
        "game": game.preset,
        "options": game.options,
        "algo": course.algo,
        "against": [name_of(opponent) for opponent in course.opponents],
        "seed": seed,
        "minutes": budget.minutes,
        "steps": budget.steps,
        "settings": dataclasses.asdict(course.settings),
    }
    folder = create_run_folder(out, game.preset, config)
    with _one_torch_thread():
        steps_taken = _learn(course, budget, seed, folder, progress)
    progress(1.0, "playing the test deals")
    result = course.test(folder)
    write_json(folder / "evaluation.json", result)
    return Run(folder, steps_taken, result)


def _learn(course: Course, budget: Budget, seed: int, folder: Path, progress: Progress) -> int:
    progress(0.0, "getting ready")
    learner = course.make_learner(seed)
    course.score(learner.network(), 2)  # compiles what validation needs, before the clock starts
    budget.start_clock()
    used, best, rows, validations = 0.0, None, 0, 0

    all_sizes = getattr(course.settings, "all_table_sizes", False)

    def save(name: str, score: float | None) -> None:
        training = {
            "algo": course.algo,
            "command": command_line(),
            "steps": learner.steps,
            "validation": score,
        }
        save_network(folder / name, learner.network(), course.game, training, all_sizes)

    try:
        while used < 1:
            course.prepare(used)
            learner.update(used)
            used, score = budget.used(learner.steps), None
            if int(used * course.settings.validations) > validations:
                validations = int(used * course.settings.validations)
                score = course.score(learner.network(), course.settings.validation_deals)
                save("last", score)
                if best is None or score >= best:
                    best = score
                    save("best", score)
            if score is not None or used * _METRICS_ROWS >= rows:
                rows = int(used * _METRICS_ROWS) + 1
                clock = {"steps": learner.steps, "seconds": round(budget.seconds, 1)}
                append_metrics(folder, clock | learner.metrics() | {"validation": score})
            status = "" if best is None else f", best on validation {course.show(best)}"
            progress(used, f"{learner.steps:,} steps{status}")
    except KeyboardInterrupt as interrupt:
        save("last", None)
        if best is None:
            save("best", None)
        raise KeyboardInterrupt(f"the weights so far are in {folder}") from interrupt
    return learner.steps


@contextmanager
def _one_torch_thread() -> Iterator[None]:
    """The network is too small to gain from threads, and one thread makes a run repeatable."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)
