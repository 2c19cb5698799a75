from typing import TYPE_CHECKING, Annotated

from typer import Option

from pyragym.cli.arguments import GameName, Rules

if TYPE_CHECKING:
    from pyragym.envs.games import Game
    from pyragym.envs.notation.replays import Replay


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
    import dataclasses
    import functools

    from pyragym.agents.planning.solver import solve_state
    from pyragym.envs.errors import UserError
    from pyragym.envs.games import parse_game
    from pyragym.envs.notation.replays import Replay
    from pyragym.terminal.sitting import Sitting
    from pyragym.terminal.solitaire import play_solitaire
    from pyragym.terminal.table import Table, seat_players

    chosen, players = parse_game(game, rule or []), player or []
    if sum(source is not None for source in (deal, deck, resume)) > 1:
        raise UserError("give only one of --deal, --deck and --resume")
    saved = None if resume is None else _last_game(resume, chosen, has_rules=bool(rule))
    if saved:
        chosen, players = saved.game, players or _players_of(saved)
    elif len(players) > 1 and not chosen.is_solitaire and chosen.players != len(players):
        chosen = parse_game(game, [f"players={len(players)}", *(rule or [])])
    names, agents = seat_players(chosen, players)
    people = tuple(seat for seat in range(chosen.players) if seat not in agents)
    if chosen.is_solitaire and not people:
        raise UserError("to watch an agent, use 'eval --record FILE' and then 'replay FILE'")
    cards = _given_cards(chosen, deal, deck)
    table = saved or Replay(chosen, cards or 0, ())
    table = dataclasses.replace(
        table, players=tuple(names), people=people, seat=min(people or (0,))
    )
    sitting = Sitting(table, save or resume, seed, winnable)
    if cards is None and not saved:
        sitting.deal()
    elif winnable and not solve_state(chosen, table.first_state()).solvable:
        raise UserError("that deal cannot be won; drop --winnable to play it anyway")
    elif not saved:
        sitting.replay = dataclasses.replace(table, luck=int(sitting.rng.integers(2**53)))
    is_alone = chosen.is_solitaire
    sitting.play(
        functools.partial(play_solitaire, sitting) if is_alone else Table(sitting, agents).play
    )


def _given_cards(game: "Game", deal: str | None, deck: str | None) -> int | str | None:
    from pyragym.envs.errors import UserError
    from pyragym.envs.notation.deal_names import parse_deal
    from pyragym.envs.notation.decks import read_decks
    from pyragym.terminal.console import reopen_keyboard

    if deck is None:
        return None if deal is None else parse_deal(deal)
    first, *others = read_decks(deck, game.family.name).values()
    if others:
        raise UserError(f"{deck} holds {len(others) + 1} decks; give a file with one")
    if deck == "-":
        reopen_keyboard()
    return first


def _last_game(file: str, game: "Game", has_rules: bool) -> "Replay":
    from collections import deque

    from pyragym.envs.errors import UserError
    from pyragym.envs.notation.replays import whole_replays

    _, saved = deque(whole_replays(file), 1).pop()
    if saved.game.preset != game.preset or (has_rules and saved.game != game):
        raise UserError(f"the last game of {file} is {saved.game}, not {game}")
    if saved.forfeited:
        raise UserError(f"the last game of {file} ended with an illegal move; use 'replay'")
    return saved


def _players_of(saved: "Replay") -> list[str]:
    """A file may seat only built-in agents, since others run code."""
    from pyragym.agents.registry import is_built_in
    from pyragym.envs.errors import UserError

    if saved.game.is_solitaire:
        return [saved.players[0]] if saved.people else []
    entries = []
    for seat, name in enumerate(saved.players):
        agent = name.partition("#")[0]
        if seat not in saved.people and not is_built_in(agent, saved.game):
            raise UserError(f"{name} is no built-in agent, so name every seat again with --player")
        entries.append(name if seat in saved.people else f"agent:{agent}")
    return entries
