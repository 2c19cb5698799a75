from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from pyragym.cli.arguments import (
    Against,
    AsJson,
    Deals,
    GameName,
    Ray,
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
    record: Annotated[
        str | None, Option(metavar="FILE", help="Add a replay of each game to this file.")
    ] = None,
    only_differing: Annotated[
        bool, Option("--only-differing", help="Record only deals on which the results differ.")
    ] = False,
    csv: Annotated[str | None, Option(metavar="FILE", help="Also write a row an agent.")] = None,
    per_deal: Annotated[
        bool, Option("--per-deal", help="With --csv, write a row a deal instead.")
    ] = False,
    rule: Rules = None,
    seed: Seed = 0,
    workers: Workers = None,
    ray: Ray = None,
    as_json: AsJson = False,
) -> None:
    """Play agents on the same deals, and compare them."""
    from pyragym import eval as evaluation
    from pyragym.envs.errors import UserError
    from pyragym.envs.games import parse_game
    from pyragym.envs.text_files import check_output

    chosen = parse_game(game, rule or [])
    if csv is not None:
        if check_output(csv, ".csv").resolve() == Path(record or ".").resolve():
            raise UserError("--csv and --record name the same file; give each its own")
    elif per_deal:
        raise UserError("--per-deal needs --csv FILE")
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
            record=record,
            only_differing=only_differing,
            per_deal=csv if per_deal else None,
            ray=ray,
            progress=lambda done, total: report(done / total, f"{done:,} deals"),
        )
    print_result(result, as_json)
    if csv is not None and not per_deal:
        result.to_csv(csv)
