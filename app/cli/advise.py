from typing import Annotated

from typer import Argument, Option

from pyragym.cli.arguments import AsJson, GameName, Rules, Workers
from pyragym.cli.output import print_result


def command(
    game: GameName,
    file: Annotated[str, Argument(metavar="FILE", help="The position; - for standard input.")],
    follow: Annotated[
        bool, Option("--follow", help="Go on through the game, asking for each new card.")
    ] = False,
    samples: Annotated[int | None, Option(help="Deals of the unknown cards to play out.")] = None,
    rule: Rules = None,
    seed: Annotated[int, Option(help="Seeds those deals.")] = 0,
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Rank the moves of a solitaire that you are playing elsewhere."""
    import functools

    from pyragym.envs.errors import UserError
    from pyragym.envs.files import label_of, read_text
    from pyragym.envs.games import parse_game
    from pyragym.envs.notation.position_text import MOST_BYTES, read_position
    from pyragym.eval.analysis.advice import advise
    from pyragym.terminal.console import reopen_keyboard
    from pyragym.terminal.follow import follow as follow_game

    chosen = parse_game(game, rule or [])
    chosen.require_solitaire("advice is for a solitaire")
    if follow and as_json:
        raise UserError("--follow is a conversation, so it has no --json; drop one of them")
    text = read_text(file, MOST_BYTES)
    try:
        position = read_position(chosen, text)
    except UserError as error:
        raise UserError(f"{label_of(file)}: {error}") from None
    adviser = functools.partial(advise, chosen, samples=samples, seed=seed, workers=workers)
    if not follow:
        print_result(adviser(position), as_json)
        return
    if file == "-":
        reopen_keyboard()
    follow_game(position, adviser)
