from typing import Annotated

from typer import Option

from pyragym.cli.arguments import (
    Against,
    AsJson,
    GameName,
    Minutes,
    Out,
    Rules,
    Steps,
    Workers,
    opponents,
)
from pyragym.cli.output import print_result, progress_bar, tell


def command(
    game: GameName,
    algo: Annotated[str, Option(help="The learning algorithm.")] = "ppo",
    against: Against = None,
    minutes: Minutes = None,
    steps: Steps = None,
    out: Out = None,
    deals: Annotated[int | None, Option(help="Test deals for the closing comparison.")] = None,
    rule: Rules = None,
    seed: Annotated[int, Option(help="Seeds the network and the training deals.")] = 0,
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Train a policy with MaskablePPO, and compare it with the tips on test deals."""
    from pyragym.envs.errors import one_of
    from pyragym.envs.games import parse_game

    chosen = parse_game(game, rule or [])
    one_of("algorithm", algo, ("ppo",))
    with progress_bar(f"training on {chosen}") as report:
        from pyragym.train import train

        run = train(
            chosen,
            against=opponents(against),
            minutes=minutes,
            steps=steps,
            out=out,
            seed=seed,
            deals=deals,
            workers=workers,
            progress=report,
        )
    tell(f"Trained for {run.steps:,} steps. The run is in {run.folder}")
    with_run = run.result | {"run": str(run.folder), "steps": run.steps}
    print_result(with_run if as_json else run.result, as_json)
