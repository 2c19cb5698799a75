from typing import Annotated

from typer import Argument, Option

from pyragym.cli.arguments import (
    Against,
    AsJson,
    Deals,
    GameName,
    Rules,
    Seed,
    Suite,
    Workers,
    opponents,
)
from pyragym.cli.output import print_result, progress_bar

_AGENT_HELP = (
    "A name from 'pyragym games', a run folder, tips:TIP,..., tips:-TIP, py:FILE.py:NAME, "
    "policy:FILE.py:NAME or sb3:FILE.zip."
)


def command(
    game: GameName,
    agents: Annotated[list[str], Argument(metavar="AGENT...", help=_AGENT_HELP)],
    deals: Deals = None,
    against: Against = None,
    round_robin: Annotated[
        bool, Option("--round-robin", help="Also play each agent at a table of each.")
    ] = False,
    baseline: Annotated[str, Option(metavar="AGENT", help="Differences are from this.")] = "tips",
    suite: Suite = "test",
    rule: Rules = None,
    seed: Seed = 0,
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Play agents on the same deals, and compare them."""
    from pyragym import eval as evaluation
    from pyragym.envs.games import parse_game

    chosen = parse_game(game, rule or [])
    with progress_bar(f"evaluating on {chosen}") as report:
        result = (evaluation.round_robin if round_robin else evaluation.evaluate)(
            chosen,
            agents,
            deals,
            against=opponents(against),
            baseline=baseline,
            suite=suite,
            seed=seed,
            workers=workers,
            progress=lambda done, total: report(done / total, f"{done:,} deals"),
        )
    print_result(result, as_json)
