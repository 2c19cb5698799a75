from typing import Annotated, Any

from typer import Option
from typer.core import TyperCommand

from pyragym.cli.arguments import (
    Against,
    AsJson,
    Changes,
    GameName,
    Minutes,
    Out,
    Resume,
    Rules,
    Steps,
    opponents,
)
from pyragym.cli.output import print_result, progress_bar, tell


class WithSettings(TyperCommand):
    """Lists the settings only when this command's help is asked for, as they are slow to import."""

    def format_epilog(self, ctx: Any, formatter: Any) -> None:
        from pyragym.train.settings.kinds import KINDS
        from pyragym.train.settings.text import describe_settings

        for algo, kind in KINDS.items():
            with formatter.section(f"Settings for --set with --algo {algo}, and their defaults"):
                formatter.write_dl(describe_settings(kind))
        formatter.write_paragraph()
        formatter.write_text(
            "Each game and network changes some of these defaults. docs/settings.md lists those, "
            "and a run's config.json has its own."
        )


def command(
    game: GameName,
    algo: Annotated[str | None, Option(help="ppo (the default), or value for a solitaire.")] = None,
    network: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="moves (the default) scores each move from its features. mlp learns from the "
            "env's observation, and gru remembers too. Name a torch module of your own as "
            "py:FILE.py:NAME.",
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
        from pyragym.train.settings.text import read_changes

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
