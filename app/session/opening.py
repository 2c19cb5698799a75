"""Opening a session: the game, who sits where, and the first deal."""

import dataclasses
import itertools
import re
from collections import Counter, deque
from collections.abc import Sequence
from pathlib import Path

from pyragym.agents.built_in import is_built_in
from pyragym.agents.core.agent import Agent
from pyragym.agents.families import baseline_name
from pyragym.agents.planning.solver import solve_state
from pyragym.agents.registry import make_agent
from pyragym.envs.errors import UserError
from pyragym.envs.games import Game, parse_game
from pyragym.envs.notation.deal_names import parse_deal
from pyragym.envs.notation.decks import read_decks
from pyragym.envs.notation.replays import Replay, check_replay_file, whole_replays
from pyragym.session.session import Session

AGENT_PREFIX = "agent:"
LONGEST_NAME = 60


def open_session(
    preset: str,
    rules: Sequence[str],
    players: Sequence[str],
    *,
    deal: str | None = None,
    deck: str | None = None,
    resume: str | None = None,
    winnable: bool = False,
    save: str | None = None,
    seed: int | None = None,
) -> Session:
    """From the arguments of `pyragym play`."""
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
    elif len(players) > 1 and game.players not in (1, len(players)):
        game = parse_game(preset, [f"players={len(players)}", *rules])

    names, agents = _seat_players(game, players)
    people = tuple(seat for seat in range(game.players) if seat not in agents)
    if game.players == 1 and not people:
        raise UserError("to watch an agent, use 'eval --record FILE' and then 'replay FILE'")
    cards = _given_cards(game, deal, deck)
    first = saved or Replay(game, cards or 0, ())
    first = dataclasses.replace(first, players=tuple(names), people=people, seat=min(people or [0]))

    session = Session(first, agents, _file_to_save_in(save or resume), seed, winnable)
    if cards is None and not saved:
        session.deal()
    elif winnable and not solve_state(game, first.first_state()).solvable:
        raise UserError("that deal cannot be won; drop --winnable to play it anyway")
    elif saved:
        session.begin(first)
    else:
        session.begin(dataclasses.replace(first, luck=int(session.rng.integers(2**53))))
    return session


def check_names(names: Sequence[str]) -> None:
    for name, count in Counter(name.casefold() for name in names).items():
        if not 1 <= len(name) <= LONGEST_NAME:
            raise UserError(f"a name needs 1 to {LONGEST_NAME} characters")
        if count > 1:
            raise UserError(f"two players are called {name!r}; give each a name of their own")


def _seat_players(game: Game, given: Sequence[str]) -> tuple[list[str], dict[int, Agent]]:
    """Every seat's name, and the agents by seat. The baseline takes the seats that are left."""
    if len(given) > game.players:
        raise UserError(f"{len(given)} players are named, and {game} seats {game.players}")
    entries = [*(given or ["Player"]), *[AGENT_PREFIX + baseline_name(game)] * game.players][
        : game.players
    ]
    names, agents = [entry.strip() for entry in entries], {}
    people = [name for name in names if not name.startswith(AGENT_PREFIX)]
    check_names(people)
    if any(name.casefold() in ("pass", "quit", "exit") for name in people):
        raise UserError("a name cannot be pass, quit or exit")
    for seat, entry in enumerate(entries):
        if names[seat].startswith(AGENT_PREFIX):
            agent = entry.strip().removeprefix(AGENT_PREFIX)
            agents[seat], names[seat] = make_agent(agent, game), free_name(agent, names)
    return names, agents


def free_name(name: str, taken: Sequence[str]) -> str:
    """The name itself, or else NAME#2 and so on."""
    spellings = itertools.chain([name], (f"{name}#{n}" for n in itertools.count(2)))
    folded = [other.casefold() for other in taken]
    return next(spelling for spelling in spellings if spelling.casefold() not in folded)


def free_names(wanted: Sequence[str]) -> tuple[str, ...]:
    names = list[str]()
    for name in wanted:
        names.append(free_name(name, names))
    return tuple(names)


def plain_name(name: str) -> str:
    """Without the number that `free_name` may have added."""
    return re.sub(r"#[0-9]+$", "", name)


def _file_to_save_in(name: str | None) -> Path | None:
    """Checked before the game, so that it is not lost after it. None is for the default."""
    if name is not None:
        return check_replay_file(name)
    try:
        Path("replays").mkdir(exist_ok=True)
    except OSError:
        raise UserError("cannot make the folder replays here; name a file with --save") from None
    return None


def _given_cards(game: Game, deal: str | None, deck: str | None) -> int | str | None:
    if deck is None:
        return None if deal is None else parse_deal(deal, game)
    first, *others = read_decks(deck, game).values()
    if others:
        raise UserError(f"{deck} holds {len(others) + 1} decks; give a file with one")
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
    if saved.game.players == 1 and not saved.people:  # a person takes over an agent's game
        return []
    entries = []
    for seat, name in enumerate(saved.players):
        agent = plain_name(name)
        if seat not in saved.people and not is_built_in(agent, saved.game):
            raise UserError(f"{name} is no built-in agent, so name every seat again with --player")
        entries.append(name if seat in saved.people else f"agent:{agent}")
    return entries
