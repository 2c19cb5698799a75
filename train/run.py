"""One training run, from its folder to its result on test deals."""

from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

from pyragym.agents.custom.saved_agents import SOURCE_FILE
from pyragym.agents.neural.weights import network_agent
from pyragym.envs.errors import UserError, whole_number
from pyragym.envs.files import write_atomically
from pyragym.envs.games import GameLike, make_game
from pyragym.envs.stored import write_json
from pyragym.eval.matches.deals import suite_deals
from pyragym.eval.matches.evaluation import Evaluation
from pyragym.eval.results import Progress, no_progress
from pyragym.eval.workers import count_workers
from pyragym.train.learners import make_learner, torch_threads
from pyragym.train.loop import Loop
from pyragym.train.parts import Parts, make_parts
from pyragym.train.runs import checkpoint
from pyragym.train.runs.config import EXPLOIT, TRAIN, RunConfig, Runtime, make_config
from pyragym.train.runs.folder import claim_folder, is_blank, write_config
from pyragym.train.runs.listeners import Listeners, OnMetrics
from pyragym.train.runs.report import write_closing_report
from pyragym.train.runs.resuming import (
    check_same_run,
    find_run,
    stored_network,
    stored_opponents,
    stored_settings,
)
from pyragym.train.settings.choosing import settings_for
from pyragym.train.settings.kinds import AnySettings
from pyragym.train.validation import Validation


class Run(NamedTuple):
    folder: Path
    steps: int
    result: Evaluation  # the best weights, on test deals


def train(
    game: GameLike,
    *,
    algo: str | None = None,
    against: Any = None,
    all_table_sizes: bool = False,
    minutes: float | None = None,
    steps: int | None = None,
    out: str | Path | None = None,
    seed: int | None = None,
    deals: int | None = None,
    settings: AnySettings | None = None,
    workers: int | None = None,
    progress: Progress = no_progress,
    resume: bool = False,
    tensorboard: bool = False,
    report: bool = True,
    changes: Mapping[str, Any] | None = None,
    network: Any = None,
    init: Any = None,
    device: str = "cpu",
    threads: int = 1,
    on_metrics: OnMetrics | None = None,
    validation_levels: GameLike | None = None,
    **rules: Any,
) -> Run:
    """Train a policy, keep the weights that do best on validation deals, and test those.

    Args:
        game: A preset's name, such as "tripeaks"; a level file; or a game from `make_game`.
        algo: "ppo", or "value" for a solitaire. The default is the game's own, and mostly "ppo".
        against: Fixed opponents, as for `evaluate`. Without them a table trains by self-play.
        all_table_sizes: Spread self-play over tables of 2 to 8.
        minutes: How long to learn and validate. The default suits the game.
        steps: How many decisions to learn from instead, which makes the run repeatable.
        out: The run folder; by default the first free runs/GAME-N.
        seed: Seeds the network and the training deals; by default 0.
        deals: How many test deals the final comparison plays.
        settings: A `Settings` or `ValueSettings` from `pyragym.train.settings`.
        workers: How many threads learn, validate and test. The weights do not depend on it.
        progress: Called after each update with the share done, and a line of status.
        resume: Go on with the run in `out`, which supplies the arguments that are left out.
        tensorboard: Also log to the run's tensorboard folder.
        report: Whether to end by writing the run's report.html.
        changes: Settings to change, such as {"learning_rate": 0.001}.
        network: "moves" (the default), which scores each move from designed features; "cards" or
            "mlp", which learn from the env's observation; "cards-gru" or "gru", which remember too;
            or "py:FILE.py:NAME" or a function that takes (observation_size, action_count) and
            returns a torch module.
        init: A run folder, or "best", whose network and weights the run starts from.
        device: Where PPO learns: "cpu", "cuda", "mps" or "auto".
        threads: How many threads torch takes for PPO. The weights can depend on it.
        on_metrics: Called with each new row of metrics.csv, as a dict without its empty cells.
        validation_levels: For a run on levels, other levels on which to validate and test it.
        rules: Options to change, such as wrap=True.

    Returns:
        A run with its `folder`, which is an agent's name too, its `steps`, and as `result` the
        evaluation of its best weights.

    Example:
        run = pyragym.train.train("tripeaks", steps=1000, deals=100, report=False)
        print(run.result)
    """
    game = make_game(game, **rules)
    stored = None
    if resume:
        out, stored = find_run(out, game, TRAIN)
        if stored:  # it supplies the arguments that are left out
            game, settings = stored.make_game(), settings or stored_settings(out, stored, changes)
            all_table_sizes = all_table_sizes or stored.make_settings().all_table_sizes
            if against is None:
                against = stored_opponents(out, stored)
            if network is None and init is None:
                network = stored_network(out, stored)
    if all_table_sizes:
        if game.players == 1 or against is not None:
            raise UserError("training at all table sizes needs self-play in a drinking game")
        changes = {**(changes or {}), "all_table_sizes": True}

    parts = make_parts(game, network, init, against)
    settings = settings_for(game, parts, algo, settings, changes)
    config = make_config(
        TRAIN, game, parts, settings, seed, minutes, steps, stored, validation_levels
    )
    runtime = Runtime(deals, workers, progress, device, threads, tensorboard, report, on_metrics)
    return carry_out(config, parts, runtime, out, resume)


def carry_out(
    config: RunConfig, parts: Parts, runtime: Runtime, out: str | Path | None, resume: bool
) -> Run:
    """Learn until the budget is spent, and test the weights that were kept."""
    # All that can be refused comes first, so that a mistake leaves no folder behind.
    game, settings, progress = config.make_game(), config.make_settings(), runtime.progress
    deals, workers = len(suite_deals(game, "test", runtime.deals)), count_workers(runtime.workers)
    threads = whole_number("threads", runtime.threads, 1, 1024)
    listeners = Listeners(runtime.on_metrics, runtime.tensorboard)
    with torch_threads(threads), ExitStack() as stack:
        progress(0.0, "getting ready")
        learner = make_learner(game, settings, config.seed or 0, parts, runtime)

        folder = stack.enter_context(claim_folder(out, game.label, resume))
        if not is_blank(folder):
            check_same_run(folder, config)
        validation = Validation(config.make_judged_game(), parts.opponents, settings.pool)
        loop = Loop(config, learner, validation, workers, folder)
        if (folder / checkpoint.NAME).exists():
            loop.restore()
        elif config.init and not parts.init:
            raise UserError(f"{folder} had not begun, so give its --init {config.init} again")
        write_config(folder, config)
        if parts.architecture.source is not None:
            write_atomically(folder / SOURCE_FILE, parts.architecture.source)
        listeners.open(folder, stack, learner.steps + 1)

        loop.run(progress, listeners.tell)

        progress(1.0, "playing the test deals")
        baseline = parts.opponents[0] if config.purpose == EXPLOIT else None
        agent = network_agent(str(folder), validation.game, loop.kept)
        result = validation.test(agent, deals, workers, baseline)
        write_json(folder / "evaluation.json", result)
        if runtime.report:
            progress(1.0, "writing the report")
            write_closing_report(folder, loop.metrics, result, workers)
    return Run(folder, learner.steps, result)
