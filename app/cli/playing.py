"""The commands for people who play."""

import dataclasses
import json
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, BadParameter, Option

from pyragym.cli.arguments import AsJson, ChosenDeals, GameName, Rules, Seed, Workers
from pyragym.cli.output import print_result, progress_bar, tell


def play_command(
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


def replay_command(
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


def web_command(
    replays: Annotated[
        list[str] | None, Argument(metavar="REPLAYS", help="Files of games to watch.")
    ] = None,
    port: Annotated[
        int | None,
        Option(metavar="N", min=0, max=65535, help="Default: 8731, or any that is free."),
    ] = None,
    host: Annotated[
        str | None,
        Option(
            metavar="ADDRESS",
            help="Let in others with the token: 0.0.0.0 for any network, or a proxy's https://NAME.",
        ),
    ] = None,
    no_browser: Annotated[
        bool, Option("--no-browser", help="Only print the address of the page.")
    ] = False,
    agent: Annotated[
        list[str] | None,
        Option(metavar="LABEL=AGENT", help="Offer any agent that 'eval' takes. Repeatable."),
    ] = None,
) -> None:
    """Play, watch and compare in a browser."""
    from pyragym.envs.errors import import_extra

    for module in ("segno", "starlette", "uvicorn"):
        import_extra(module, "web")
    from pyragym.web.server import serve

    serve(replays or [], agent or [], host, port, opens_browser=not no_browser)


def advise_command(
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


if TYPE_CHECKING:
    from pyragym.envs.games import Game
    from pyragym.eval.analysis.solutions import Solution


def solve_command(
    game: GameName,
    file: Annotated[
        str | None, Argument(metavar="[FILE]", help="Decks, or a position; - for standard input.")
    ] = None,
    deal: ChosenDeals = None,
    after: Annotated[
        str, Option(metavar="MOVES", help="Play these first, such as 'draw, pair 6d 7s'.")
    ] = "",
    shortest: Annotated[bool, Option("--shortest", help="Find a shortest win.")] = False,
    fair: Annotated[
        bool, Option("--fair", help="Find the exact chance of winning, with no card foreseen.")
    ] = False,
    nodes: Annotated[int | None, Option(help="Steps to take. Default: 2 billion.")] = None,
    memory: Annotated[
        int | None,
        Option(metavar="MB", help="For all workers. Default: 700 a deal, or 6000 with --fair."),
    ] = None,
    rule: Rules = None,
    workers: Annotated[int, Option(help="How many deals to solve at once.")] = 1,
    as_json: AsJson = False,
) -> None:
    """Say whether a deal can be won with every card known, and how, or a fair win's chance."""
    from pyragym.agents.provenance import provenance
    from pyragym.envs.engine.threads import map_in_order
    from pyragym.envs.errors import UserError, whole_number
    from pyragym.envs.games import parse_game
    from pyragym.envs.notation.deal_names import parse_deals
    from pyragym.eval.analysis.solutions import FairSolution, require_solitaire, solve

    chosen = require_solitaire(parse_game(game, rule or []))
    if (file is None) == (not deal):
        raise UserError("give either a FILE of decks or --deal N")
    tasks: Iterable[dict[str, Any]]
    if file is None:
        parts = [parse_deals(text) for text in deal or []]
        tasks = ({"deal": each} for part in parts for each in part)
    else:
        tasks = [{"line": line, "deck": text} for line, text in _games_in(file, chosen).items()]

    made_by = provenance([chosen])

    def answer(task: dict[str, Any]) -> str:
        solution = solve(
            chosen,
            task.get("deal"),
            deck=task.get("deck"),
            after=[move for move in after.split(",") if move.strip()],
            shortest=shortest,
            fair=fair,
            nodes=nodes,
            memory_mb=memory,
        )
        kind = "deal" if "deal" in task else "line"
        if isinstance(solution, FairSolution):
            text, found = str(solution), dataclasses.asdict(solution)
        else:
            text, found = solution.describe(shortest), _as_json(solution)
        found["provenance"] = made_by
        return json.dumps({kind: task[kind]} | found) if as_json else f"{kind} {task[kind]}: {text}"

    for line in map_in_order(answer, tasks, whole_number("workers", workers, 1, 1024)):
        print_result(line, as_json=False)


def _games_in(file: str, game: "Game") -> dict[int, str]:
    """By line: each deck, or one game in progress."""
    from pyragym.envs.errors import UserError
    from pyragym.envs.files import label_of, read_text
    from pyragym.envs.notation.decks import MOST_BYTES, decks_in
    from pyragym.envs.notation.position_text import read_if_position

    text = read_text(file, MOST_BYTES)
    try:
        position = read_if_position(game, text)
    except UserError as error:
        raise UserError(f"{label_of(file)}, {error}") from None
    return {1: text} if position else decks_in(text, label_of(file), game)


def _as_json(solution: "Solution") -> dict[str, Any]:
    found = {"solvable": solution.solvable, "moves": solution.moves, "actions": solution.actions}
    return found | {"shortest": solution.is_shortest, "nodes": solution.nodes}


_LEVEL_HELP = "A level file, a folder of them, or a preset such as golf."


def rate_command(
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
