from typing import Annotated

from typer import Argument, BadParameter, Option

from pyragym.cli.arguments import AsJson, Rules, Seed, Workers
from pyragym.cli.output import print_result, progress_bar

_LEVEL_HELP = "A level file, a folder of them, or a preset such as golf."


def command(
    levels: Annotated[list[str], Argument(metavar="LEVEL...", help=_LEVEL_HELP)],
    target: Annotated[
        str | None, Option(metavar="RATE", help="Name the stock nearest this, such as 0.4 or 40%.")
    ] = None,
    player: Annotated[str, Option(metavar="AGENT", help="Whose rate the target is.")] = "best",
    deals: Annotated[
        int | None, Option(help="Deals at each size of stock. Default: 1,000.")
    ] = None,
    nodes: Annotated[
        int | None, Option(help="Moves that the solver may try on one deal. Default: a million.")
    ] = None,
    csv: Annotated[
        str | None, Option(metavar="FILE", help="Also write a row a stock; - prints only that.")
    ] = None,
    chart: Annotated[
        str | None, Option(metavar="FILE", help="Also draw the rates, as .png or .svg.")
    ] = None,
    rule: Rules = None,
    seed: Seed = 0,
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Say how hard levels are, with each size of stock."""
    from pyragym.envs.errors import UserError
    from pyragym.envs.games import parse_game
    from pyragym.eval.matches.records import check_csv_file
    from pyragym.eval.rating import rating

    games = [parse_game(level, rule or []) for level in levels]
    if csv is not None:
        check_csv_file(csv)
    if csv == "-" and as_json:
        raise UserError("--csv - and --json would both print; drop one, or name a CSV file")
    if chart is not None:
        from pyragym.eval.figures import check_picture_file

        check_picture_file(chart)
    with progress_bar("rating", "parts") as bar:
        result = rating.rate(
            games,
            rating.DEALS if deals is None else deals,
            target=None if target is None else _read_rate(target),
            player=player,
            nodes=rating.NODES if nodes is None else nodes,
            seed=seed,
            workers=workers,
            progress=bar.count,
        )
    try:
        if csv is not None:
            result.to_csv(csv)
        if chart is not None:
            result.to_chart(chart)
    finally:  # a full disk must not cost the result
        if csv != "-":
            print_result(result, as_json)


def _read_rate(text: str) -> float:
    try:
        return float(text.strip().removesuffix("%")) / (100 if text.strip().endswith("%") else 1)
    except ValueError:
        raise BadParameter(
            f"write a win rate as 0.4 or 40%, not {text!r}", param_hint="--target"
        ) from None
