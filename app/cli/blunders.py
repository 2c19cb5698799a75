from typing import Annotated

from typer import Argument, BadParameter, Option

from pyragym.cli.arguments import AsJson, Rules, Workers
from pyragym.cli.output import print_result, progress_bar


def command(
    game: Annotated[
        str, Argument(metavar="GAME|REPLAYS", help="A solitaire; or a file of saved games, alone.")
    ],
    agent: Annotated[str | None, Argument(metavar="[AGENT]", help="Any that 'eval' takes.")] = None,
    deals: Annotated[int | None, Option(help="How many games the agent plays.")] = None,
    worst: Annotated[int | None, Option(help="How many positions to show. Default: 3.")] = None,
    suite: Annotated[str | None, Option(help="As for 'eval'. Default: validation.")] = None,
    number: Annotated[
        int | None, Option("--game", min=1, help="Which game of the file. Default: the first.")
    ] = None,
    samples: Annotated[int | None, Option(help="Deals of the unseen cards for each move.")] = None,
    rule: Rules = None,
    seed: Annotated[int, Option(help="Seeds the agent, and those deals.")] = 0,
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Say where an agent, or a saved game, gives up its chances in a solitaire."""
    from pyragym.envs.games import parse_game
    from pyragym.envs.plug_ins import PRESETS
    from pyragym.eval.blunders import of_agent
    from pyragym.eval.blunders.of_replay import review

    if agent is None:
        if game in PRESETS or any(flag is not None for flag in (deals, worst, suite, rule)):
            raise BadParameter("name an AGENT after the GAME; saved games take only --game")
        with progress_bar("judging the moves"):
            reviewed = review(game, number or 1, samples=samples, seed=seed, workers=workers)
        print_result(reviewed, as_json)
        return
    if number is not None:
        raise BadParameter("--game picks one from a file of saved games, so name no AGENT")
    chosen = parse_game(game, rule or [])
    with progress_bar(f"finding blunders on {chosen}") as bar:
        result = of_agent.blunders(
            chosen,
            agent,
            deals,
            samples=of_agent.SAMPLES if samples is None else samples,
            worst=of_agent.WORST if worst is None else worst,
            suite=suite or "validation",
            seed=seed,
            workers=workers,
            progress=bar.count,
        )
    print_result(result, as_json)
