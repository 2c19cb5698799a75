"""The commands that train and tune agents, and store what they did."""

from typing import Annotated, Any

from typer import Argument, BadParameter, Exit, Option
from typer.core import TyperCommand

from pyragym.cli.arguments import (
    Against,
    AgentName,
    AsJson,
    Changes,
    Deals,
    GameName,
    Minutes,
    Out,
    Ray,
    Resume,
    Rules,
    Seed,
    Steps,
    Workers,
    opponents,
)
from pyragym.cli.output import complain, print_result, progress_bar, tell


class WithSettings(TyperCommand):
    """Lists the settings only when this command's help is asked for, as they are slow to import."""

    def format_epilog(self, ctx: Any, formatter: Any) -> None:
        from pyragym.train.settings.kinds import KINDS, describe_settings

        for algo, kind in KINDS.items():
            with formatter.section(f"Settings for --set with --algo {algo}, and their defaults"):
                formatter.write_dl(describe_settings(kind))
        formatter.write_paragraph()
        formatter.write_text(
            "Each game and network changes some of these defaults. docs/settings.md lists those, "
            "and a run's config.json has its own."
        )


def train_command(
    game: GameName,
    algo: Annotated[
        str | None, Option(help="ppo, or value for a solitaire. By default the game's own.")
    ] = None,
    network: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="moves (the default) scores each move from designed features. cards and mlp learn "
            "from the env's observation, and cards-gru and gru remember too. Name a torch module "
            "of your own as py:FILE.py:NAME.",
        ),
    ] = None,
    changes: Changes = None,
    init: Annotated[
        str | None, Option(metavar="AGENT", help="Start from the weights of a run, or of best.")
    ] = None,
    validation_levels: Annotated[
        str | None,
        Option(metavar="LEVELS", help="Validate and test on this folder or file of other levels."),
    ] = None,
    against: Against = None,
    all_table_sizes: Annotated[
        bool, Option("--all-table-sizes", help="Self-play at tables of 2 to 8.")
    ] = False,
    minutes: Minutes = None,
    steps: Steps = None,
    out: Out = None,
    resume: Resume = False,
    tensorboard: Annotated[
        bool, Option("--tensorboard", help="Also log to the run's tensorboard folder.")
    ] = False,
    deals: Annotated[int | None, Option(help="Test deals for the final comparison.")] = None,
    rule: Rules = None,
    seed: Annotated[int | None, Option(help="Seeds the network and the deals. Default: 0.")] = None,
    device: Annotated[str, Option(help="Where PPO learns: cpu, cuda, mps or auto.")] = "cpu",
    threads: Annotated[int, Option(help="How many threads torch takes for PPO.")] = 1,
    workers: Annotated[
        int | None,
        Option(help="How many cores learn, validate and test. Default: all."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Train a policy, and compare it with the tips on test deals."""
    from pyragym.envs.games import parse_game

    chosen = parse_game(game, rule or [])
    with progress_bar(f"training on {chosen}") as bar:
        from pyragym.train import train
        from pyragym.train.settings.kinds import read_changes

        run = train(
            chosen,
            algo=algo,
            all_table_sizes=all_table_sizes,
            against=opponents(against),
            minutes=minutes,
            steps=steps,
            out=out,
            seed=seed,
            deals=deals,
            workers=workers,
            progress=bar.share,
            resume=resume,
            tensorboard=tensorboard,
            changes=read_changes(changes or []),
            network=network,
            init=init,
            validation_levels=validation_levels,
            device=device,
            threads=threads,
        )
    tell(f"Trained for {run.steps:,} steps. The run and its report.html are in {run.folder}")
    with_run = run.result | {"run": str(run.folder), "steps": run.steps}
    print_result(with_run if as_json else run.result, as_json)


def sweep_command(
    file: Annotated[str, Argument(metavar="FILE.toml", help="Games, settings and seeds.")],
    out: Annotated[
        str | None, Option(metavar="DIR", help="Default: the file's own out, or runs/FILE.")
    ] = None,
    workers: Workers = None,
    ray: Ray = None,
    as_json: AsJson = False,
) -> None:
    """Train games x settings x seeds, skipping what is finished, and compare across seeds."""
    from pyragym.envs.signals import interruptible
    from pyragym.train import sweep

    with progress_bar("sweeping", "runs") as bar:
        # So that SIGTERM stops the workers in good order, as Ctrl-C does.
        summary = interruptible(
            lambda: sweep(file, out=out, workers=workers, ray=ray, progress=bar.count)
        )
    tell(f"Trained {summary['trained']} new runs. The sweep is in {summary['out']}")
    print_result(summary, as_json)
    if failed := len(summary["failed"]):
        raise Exit(complain(f"{failed} of the runs failed; another call tries them again", 1))


def report_command(
    runs: Annotated[
        list[str],
        Argument(
            metavar="RUN...", help="Run folders, or a sweep's; or else results of benchmarks."
        ),
    ],
    out: Annotated[
        str | None,
        Option(
            metavar="FILE", help="Default: a free report-N.html. For benchmarks, also .md or .tex."
        ),
    ] = None,
    deals: Deals = None,
    workers: Workers = None,
) -> None:
    """Write one HTML page about some training runs, or some benchmarks."""
    from pyragym.train import write_report

    with progress_bar("measuring for the report"):
        path = write_report(runs, out, deals=deals, workers=workers)
    tell(f"Wrote {path}")


_TUNABLE_HELP = "tips, py:FILE.py:NAME or policy:FILE.py:NAME."
_PARAM_HELP = "A keyword to search; add :log for a log scale. Repeatable. Default: every number."


def tune_command(
    game: GameName,
    agent: Annotated[str, Argument(metavar="AGENT", help=_TUNABLE_HELP)],
    param: Annotated[list[str] | None, Option(metavar="NAME=LOW:HIGH", help=_PARAM_HELP)] = None,
    trials: Annotated[int, Option(help="How many sets of numbers to try.")] = 50,
    deals: Annotated[int | None, Option(help="Validation deals for each trial.")] = None,
    test_deals: Annotated[
        int | None, Option(help="For the final comparison. Default: five times as many.")
    ] = None,
    against: Against = None,
    suite: Annotated[str, Option(help="test, or winnable to keep to winnable deals.")] = "test",
    out: Annotated[
        str | None, Option(metavar="FILE", help="Keeps the trials. Default: runs/tune-GAME-N.json.")
    ] = None,
    resume: Annotated[
        bool, Option("--resume", help="Go on with the trials in --out, or else the latest.")
    ] = False,
    rule: Rules = None,
    seed: Annotated[int, Option(help="Seeds the search and the agents.")] = 0,
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Search an agent's numbers on validation deals, and test the best."""
    from pyragym.envs.games import parse_game
    from pyragym.eval.tuning.search import tune

    chosen, ranges = parse_game(game, rule or []), {}
    for text in param or []:
        name, equals, span = (part.strip() for part in text.partition("="))
        if not equals or name in ranges:
            raise BadParameter(f"give each keyword once, as NAME=LOW:HIGH, not {text!r}")
        ranges[name] = span
    with progress_bar(f"tuning on {chosen}", "trials") as bar:
        result = tune(
            chosen,
            agent,
            ranges,
            trials,
            deals=deals,
            test_deals=test_deals,
            against=opponents(against),
            suite=suite,
            seed=seed,
            workers=workers,
            out=out,
            resume=resume,
            progress=bar.count,
        )
    tell(f"The trials are in {result['out']}")
    print_result(result, as_json)


def export_command(
    game: GameName,
    agent: AgentName,
    dataset: Annotated[str, Argument(metavar="DATASET", help="Such as pyragym/tripeaks-tips-v0.")],
    deals: Annotated[int, Option(help="How many deals.")] = 1000,
    against: Against = None,
    suite: Annotated[str, Option(help="training, validation, test or winnable.")] = "training",
    observation: Annotated[str, Option(help="float, compact, table or moves.")] = "float",
    values: Annotated[
        bool, Option("--values", help="Store the agent's chance of winning after each action too.")
    ] = False,
    rule: Rules = None,
    seed: Seed = 0,
) -> None:
    """Store an agent's games, masks included, as a Minari dataset."""
    from pyragym.envs.games import parse_game
    from pyragym.eval.export import export_dataset

    chosen = parse_game(game, rule or [])
    with progress_bar(f"exporting {chosen}") as bar:
        stored = export_dataset(
            chosen,
            agent,
            dataset,
            deals,
            against=opponents(against),
            suite=suite,
            observation=observation,
            values=values,
            seed=seed,
            progress=bar.count,
        )
    tell(f"Stored {stored.total_episodes:,} episodes in {stored.storage.data_path}")


def positions_command(
    game: GameName,
    out: Annotated[str, Argument(metavar="FILE", help="A new .jsonl file.")],
    count: Annotated[int, Option(help="How many positions.")] = 1000,
    tips: Annotated[bool, Option("--tips", help="Put the tips in the prompts.")] = False,
    rule: Rules = None,
    seed: Annotated[int, Option(help="Each seed has training deals of its own.")] = 0,
) -> None:
    """Write prompts with the exact value of each move, for fine-tuning a language model."""
    from pyragym.envs.games import parse_game
    from pyragym.eval.analysis.positions import export_positions

    chosen = parse_game(game, rule or [])
    with progress_bar(f"solving positions of {chosen}", "positions") as bar:
        path = export_positions(chosen, out, count, tips=tips, seed=seed, progress=bar.count)
    tell(f"Wrote {count:,} positions to {path}")
