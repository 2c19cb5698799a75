from typing import Annotated

from typer import Option

from pyragym.cli.arguments import GameName, Rules


def command(
    game: GameName,
    player: Annotated[
        list[str] | None,
        Option(
            metavar="NAME", help="A person, or agent:AGENT, for each seat in order. Repeatable."
        ),
    ] = None,
    deal: Annotated[str | None, Option(metavar="N", help="A deal number, or pysol:N.")] = None,
    deck: Annotated[str | None, Option(metavar="FILE", help="A file with one deck.")] = None,
    winnable: Annotated[
        bool, Option("--winnable", help="Deal only solitaires that can be won.")
    ] = False,
    save: Annotated[
        str | None,
        Option(metavar="FILE", help="Add the games here. Default: replays/GAME-N.jsonl."),
    ] = None,
    resume: Annotated[
        str | None, Option(metavar="FILE", help="Go on with the last game of this file.")
    ] = None,
    rule: Rules = None,
    seed: Annotated[int | None, Option(min=0, help="Seeds the deals and the agents.")] = None,
) -> None:
    """Play in the terminal."""
    from pyragym.session.opening import open_session
    from pyragym.terminal.console import reopen_keyboard
    from pyragym.terminal.play import play

    session = open_session(
        game,
        rule or [],
        player or [],
        deal=deal,
        deck=deck,
        resume=resume,
        winnable=winnable,
        save=save,
        seed=seed,
    )
    if deck == "-":
        reopen_keyboard()
    play(session)
