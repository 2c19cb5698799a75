from typing import Annotated

from typer import Argument, BadParameter, Option

from pyragym.cli.arguments import Against, AsJson, GameName, Rules, Workers, opponents
from pyragym.cli.output import print_result, progress_bar, tell

_AGENT_HELP = "tips, py:FILE.py:NAME or policy:FILE.py:NAME."
_PARAM_HELP = "A keyword to search; add :log for a log scale. Repeatable. Default: every number."


def command(
    game: GameName,
    agent: Annotated[str, Argument(metavar="AGENT", help=_AGENT_HELP)],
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
