"""One training run, from its folder to its result on test deals."""

import dataclasses
import functools
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

from pyragym.agents.custom.architecture import SOURCE_FILE
from pyragym.agents.neural.modules import blank_module
from pyragym.envs.errors import UserError, import_extra, whole_number
from pyragym.envs.files import write_atomically
from pyragym.envs.games import Game, GameLike, make_game
from pyragym.envs.stored import write_json
from pyragym.eval.matches.evaluation import Evaluation
from pyragym.train.devices import choose_device, torch_threads
from pyragym.train.loop import Loop
from pyragym.train.loop import Progress as Progress
from pyragym.train.model import choose_model
from pyragym.train.ppo.learner import module_architecture
from pyragym.train.ppo.practice import require_choices
from pyragym.train.recipe import Recipe, SolitaireRecipe, ValueRecipe
from pyragym.train.runs import checkpoint
from pyragym.train.runs.budget import Budget
from pyragym.train.runs.folder import Config, claim_folder, is_blank, write_config
from pyragym.train.runs.report import write_closing_report
from pyragym.train.runs.resuming import check_same_run, resumed_run
from pyragym.train.self_play import BestResponseRecipe, SelfPlayRecipe
from pyragym.train.settings.choosing import settings_for
from pyragym.train.settings.kinds import AnySettings, Settings, ValueSettings, change_settings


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
    rules: Mapping[str, Any] | None = None,
    settings: AnySettings | None = None,
    workers: int | None = None,
    progress: Progress = lambda _share, _status: None,
    resume: bool = False,
    tensorboard: bool = False,
    report: bool = True,
    changes: Mapping[str, Any] | None = None,
    network: Any = None,
    init: Any = None,
    device: str = "cpu",
    threads: int = 1,
) -> Run:
    """Train a policy, keep the weights that do best on validation deals, and test those.

    Args:
        game: A preset's name, such as "tripeaks"; a level file; or a game from `make_game`.
        algo: "ppo" (the default), or "value" for a solitaire.
        against: Fixed opponents, as for `evaluate`. Without them a table trains by self-play.
        all_table_sizes: Spread self-play over tables of 2 to 8.
        minutes: How long to learn and validate. The default suits the game.
        steps: How many decisions to learn from instead, which makes the run repeatable.
        out: The run folder; by default the first free runs/GAME-N.
        seed: Seeds the network and the training deals; by default 0.
        deals: How many test deals the closing comparison plays.
        rules: Options to change, such as {"wrap": True}.
        settings: A `Settings` or `ValueSettings` from `pyragym.train.settings`.
        workers: How many threads validate and test, and share value learning.
        progress: Called after each update with the share done, and a line of status.
        resume: Go on with the run in `out`, which supplies the arguments that are left out.
        tensorboard: Also log to the run's tensorboard folder.
        report: Whether to end by writing the run's report.html.
        changes: Settings to change, such as {"learning_rate": 0.001}.
        network: "moves" (the default), which scores each move from its features; "mlp", which
            learns from the env's observation; or "py:FILE.py:NAME" or a function that takes
            (observation_size, action_count) and returns a torch module.
        init: A run folder, or "best", whose network and weights the run starts from.
        device: Where PPO learns: "cpu", "cuda", "mps" or "auto".
        threads: How many threads torch takes for PPO. The weights can depend on it.

    Returns:
        A run with its `folder`, which is an agent's name too, its `steps`, and as `result` the
        evaluation of its best weights.

    Example:
        run = pyragym.train.train("tripeaks", steps=1000, deals=100, report=False)
        print(run.result)
    """
    game = make_game(game, **(rules or {}))
    arguments = {"game": game, "algo": algo, "against": against, "all_table_sizes": all_table_sizes}
    arguments |= {"minutes": minutes, "steps": steps, "seed": seed, "settings": settings}
    arguments |= {"changes": changes, "network": network, "init": init}
    if resume:
        out, arguments = resumed_run(out, game, "train", arguments)
    recipe, budget, seed = _plan(deals, workers, device, **arguments)
    return run_recipe(recipe, budget, seed, out, progress, resume, tensorboard, report, threads)


def _plan(
    deals: int | None,
    workers: int | None,
    device: str,
    *,
    game: Game,
    algo: str | None,
    against: Any,
    all_table_sizes: bool,
    minutes: float | None,
    steps: int | None,
    seed: int | None,
    settings: AnySettings | None,
    changes: Mapping[str, Any] | None,
    network: Any,
    init: Any,
) -> tuple[Recipe[Any], Budget, int]:
    if all_table_sizes and (game.is_solitaire or against is not None):
        raise UserError("training at all table sizes needs self-play in a drinking game")
    model = choose_model(game, network, init)
    settings = settings_for(game, algo, against, settings, changes, model)
    if all_table_sizes:
        settings = change_settings(settings, {"all_table_sizes": True})
    budget = Budget(minutes, steps, settings.minutes)
    if game.is_solitaire:
        require_choices(game, gives_up=not model.architecture.is_module)
    is_value = isinstance(settings, ValueSettings)
    model = model._replace(device=choose_device(device, "value" if is_value else "ppo"))
    if isinstance(settings, Settings) and model.architecture.is_module:
        blank_module(module_architecture(model.architecture, settings), game)  # checks it
    recipe: Recipe[Any]
    if against is not None:
        recipe = BestResponseRecipe(game, settings, deals, workers, model, against=against)
    elif game.is_solitaire:
        kind: type[Recipe[Any]] = ValueRecipe if is_value else SolitaireRecipe
        recipe = kind(game, settings, deals, workers, model)
    else:
        recipe = SelfPlayRecipe(game, settings, deals, workers, model)
    return recipe, budget, 0 if seed is None else seed


def run_recipe(
    recipe: Recipe[Any],
    budget: Budget,
    seed: int,
    out: str | Path | None,
    progress: Progress,
    resume: bool = False,
    tensorboard: bool = False,
    report: bool = True,
    threads: int = 1,
) -> Run:
    game, model, seed = recipe.game, recipe.model, whole_number("seed", seed, 0, 2**32 - 1)
    threads = whole_number("threads", threads, 1, 1024)
    config = Config(
        game=game.preset,
        options=game.options,
        purpose=recipe.purpose,
        algo=recipe.algo,
        network=model.architecture.name,
        init=model.init.name if model.init else None,
        against=[opponent.name for opponent in recipe.opponents],
        seed=seed,
        minutes=budget.minutes,
        steps=budget.steps,
        settings=dataclasses.asdict(recipe.settings),
    )
    boards = import_extra("torch.utils.tensorboard", "tensorboard") if tensorboard else None
    with claim_folder(out, game.label, resume) as folder, ExitStack() as stack:
        if is_blank(folder):
            write_config(folder, config)
        config = check_same_run(folder, config)
        stack.enter_context(torch_threads(threads))
        progress(0.0, "getting ready")
        loop = Loop(recipe, budget, seed, folder)
        if (folder / checkpoint.NAME).exists():
            loop.restore()
        write_config(folder, config)  # the budget may be new
        if model.architecture.source is not None:
            write_atomically(folder / SOURCE_FILE, model.architecture.source)
        if boards:
            writer = boards.SummaryWriter(
                str(folder / "tensorboard"), purge_step=loop.learner.steps + 1
            )
            loop.on_metrics = functools.partial(_log_scalars, stack.enter_context(writer))
        loop.run(progress)
        progress(1.0, "playing the test deals")
        result = recipe.test(loop.kept, str(folder))
        write_json(folder / "evaluation.json", result)
        if report:
            progress(1.0, "writing the report")
            write_closing_report(folder, loop.metrics, result.typed, recipe.workers)
    return Run(folder, loop.learner.steps, result)


def _log_scalars(writer: Any, row: Mapping[str, Any]) -> None:
    for name, value in row.items():
        if value is not None and name != "steps":
            writer.add_scalar(name, value, row["steps"])
