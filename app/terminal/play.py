"""Setting up `pyragym play`: the game, who sits where, and the first deal."""

import dataclasses
import functools
from collections import deque
from collections.abc import Sequence

from pyragym.agents.built_in import is_built_in
from pyragym.agents.planning.solver import solve_state
from pyragym.envs.errors import UserError
from pyragym.envs.games import Game, parse_game
from pyragym.envs.notation.deal_names import parse_deal
from pyragym.envs.notation.decks import read_decks
from pyragym.envs.notation.replays import Replay, whole_replays
from pyragym.terminal import console
from pyragym.terminal.sitting import Sitting
from pyragym.terminal.solitaire import play_solitaire
from pyragym.terminal.table import Table, seat_players


def play(
    preset: str,
    rules: Sequence[str],
    players: Sequence[str],
    *,
    deal: str | None,
    deck: str | None,
    resume: str | None,
    winnable: bool,
    save: str | None,
    seed: int | None,
) -> None:
    game = parse_game(preset, rules)
    if len(game.variants) > 1:
        raise UserError(f"play one level at a time, not {game}")
    if sum(source is not None for source in (deal, deck, resume)) > 1:
        raise UserError("give only one of --deal, --deck and --resume")
    saved = (
        None if resume is None else _last_game(resume, game, has_rules=bool(rules or game.changes))
    )
    if saved:
        game, players = saved.game, players or _players_of(saved)
    elif len(players) > 1 and not game.is_solitaire and game.players != len(players):
        game = parse_game(preset, [f"players={len(players)}", *rules])

    names, agents = seat_players(game, players)
    people = tuple(seat for seat in range(game.players) if seat not in agents)
    if game.is_solitaire and not people:
        raise UserError("to watch an agent, use 'eval --record FILE' and then 'replay FILE'")
    cards = _given_cards(game, deal, deck)
    first = saved or Replay(game, cards or 0, ())
    first = dataclasses.replace(first, players=tuple(names), people=people, seat=min(people or [0]))

    sitting = Sitting(first, save or resume, seed, winnable)
    if cards is None and not saved:
        sitting.deal()
    elif winnable and not solve_state(game, first.first_state()).solvable:
        raise UserError("that deal cannot be won; drop --winnable to play it anyway")
    elif not saved:
        sitting.replay = dataclasses.replace(first, luck=int(sitting.rng.integers(2**53)))
    if game.is_solitaire:
        sitting.play(functools.partial(play_solitaire, sitting))
    else:
        sitting.play(Table(sitting, agents).play)


def _given_cards(game: Game, deal: str | None, deck: str | None) -> int | str | None:
    if deck is None:
        return None if deal is None else parse_deal(deal)
    first, *others = read_decks(deck, game).values()
    if others:
        raise UserError(f"{deck} holds {len(others) + 1} decks; give a file with one")
    if deck == "-":
        console.reopen_keyboard()
    return first


def _last_game(file: str, game: Game, has_rules: bool) -> Replay:
    _, saved = deque(whole_replays(file), 1).pop()
    if saved.game.preset != game.preset or (has_rules and saved.game != game):
        raise UserError(f"the last game of {file} is {saved.game.and_not(game)}")
    if saved.forfeited:
        raise UserError(f"the last game of {file} ended with an illegal move; use 'replay'")
    return saved


def _players_of(saved: Replay) -> list[str]:
    """A file may seat only built-in agents, since others run code."""
    if saved.game.is_solitaire:
        return [saved.players[0]] if saved.people else []
    entries = []
    for seat, name in enumerate(saved.players):
        agent = name.partition("#")[0]
        if seat not in saved.people and not is_built_in(agent, saved.game):
            raise UserError(f"{name} is no built-in agent, so name every seat again with --player")
        entries.append(name if seat in saved.people else f"agent:{agent}")
    return entries
