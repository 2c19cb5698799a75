from typing import Annotated

from typer import Option

from pyragym.cli.arguments import (
    Against,
    AsJson,
    GameName,
    Minutes,
    Out,
    Resume,
    Rules,
    Steps,
    Workers,
    opponents,
)
from pyragym.cli.output import print_result, progress_bar, tell


def command(
    game: GameName,
    algo: Annotated[str | None, Option(help="ppo (the default), or value for a solitaire.")] = None,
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
    deals: Annotated[int | None, Option(help="Test deals for the closing comparison.")] = None,
    rule: Rules = None,
    seed: Annotated[int | None, Option(help="Seeds the network and the deals. Default: 0.")] = None,
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Train a policy, and compare it with the tips on test deals."""
    from pyragym.envs.games import parse_game

    chosen = parse_game(game, rule or [])
    with progress_bar(f"training on {chosen}") as report:
        from pyragym.train import train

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
            progress=report,
            resume=resume,
            tensorboard=tensorboard,
        )
    tell(f"Trained for {run.steps:,} steps. The run and its report.html are in {run.folder}")
    with_run = run.result | {"run": str(run.folder), "steps": run.steps}
    print_result(with_run if as_json else run.result, as_json)
