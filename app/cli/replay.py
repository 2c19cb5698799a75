from typing import Annotated

from typer import Argument, Option

from pyragym.cli.output import tell


def command(
    file: Annotated[str, Argument(metavar="FILE", help="From 'play' or 'eval --record'.")],
    number: Annotated[
        int | None, Option("--game", min=1, help="Which game of the file. Default: the first.")
    ] = None,
    gif: Annotated[str | None, Option(metavar="OUT", help="Write a GIF instead.")] = None,
    as_list: Annotated[bool, Option("--list", help="List the file's games instead.")] = False,
    seat: Annotated[int | None, Option(help="Whose view of a table, from 0.")] = None,
    spectator: Annotated[bool, Option("--spectator", help="Show the hidden cards too.")] = False,
) -> None:
    """Step through a saved game, or write it as a GIF."""
    from pyragym.envs.errors import whole_number
    from pyragym.envs.files import check_output, write_atomically
    from pyragym.envs.notation.replays import read_replays, whole_replays
    from pyragym.terminal import console, viewer

    out, replays = None if gif is None else check_output(gif, ".gif"), read_replays(file, number)
    if as_list:
        for index, each in whole_replays(file) if number is None else enumerate(replays, number):
            console.say(f"{index}: {viewer.summary(each)}")
        return
    replay, others = next(replays), sum(1 for _ in replays)
    seat = replay.seat if seat is None else whole_number("seat", seat, 0, replay.game.players - 1)
    if others:
        tell(f"This is game 1 of {others + 1:,}. See the others with --list and --game N.")
    scenes = viewer.scenes_of(replay, seat, spectator)
    if out is None:
        console.say(viewer.summary(replay))
        viewer.step_through(scenes)
    else:
        from pyragym.envs.drawing.pictures import gif_bytes

        write_atomically(out, gif_bytes(scenes))
        console.say(viewer.summary(replay))
        tell(f"Wrote {len(scenes)} frames to {out}")
