import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from pyragym.cli.arguments import (
    Against,
    AsJson,
    ChosenDeals,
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
    baseline: Annotated[
        str | None, Option(metavar="AGENT", help="Differences are from this. Default: tips.")
    ] = None,
    suite: Suite = "test",
    deal: ChosenDeals = None,
    decks: Annotated[
        str | None, Option(metavar="FILE", help="Play these decks; - for standard input.")
    ] = None,
    record: Annotated[
        str | None, Option(metavar="FILE", help="Add a replay of each game to this file.")
    ] = None,
    only_differing: Annotated[
        bool, Option("--only-differing", help="Record only deals on which the results differ.")
    ] = False,
    csv: Annotated[
        str | None, Option(metavar="FILE", help="Also write a row an agent; - prints only that.")
    ] = None,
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
    import pyragym
    from pyragym.envs.errors import UserError
    from pyragym.envs.games import parse_game
    from pyragym.eval.matches.records import check_csv_file

    chosen = parse_game(game, rule or [])
    csv_file = None if csv is None else check_csv_file(csv)
    if csv_file and record and csv_file.resolve() == Path(record).resolve():
        raise UserError("--csv and --record name the same file; give each its own")
    if csv == "-" and as_json:
        raise UserError("--csv - and --json would both print; drop one, or name a CSV file")
    if per_deal and csv is None:
        raise UserError("--per-deal needs --csv FILE")
    deal_rows = (csv_file or sys.stdout) if per_deal else None
    with progress_bar(f"evaluating on {chosen}") as bar:
        result = (pyragym.eval.round_robin if round_robin else pyragym.evaluate)(
            chosen,
            agents,
            deals,
            against=opponents(against),
            baseline=baseline,
            suite=suite,
            deal=deal or None,
            decks=decks,
            seed=seed,
            workers=workers,
            record=record,
            only_differing=only_differing,
            per_deal=deal_rows,
            ray=ray,
            progress=bar.count,
        )
    try:
        if csv is not None and not per_deal:
            result.to_csv(csv)
    finally:  # either can fail, as on a full disk or a closed pipe, without costing the other
        if csv != "-":
            print_result(result, as_json)
