"""The deals that an evaluation plays: the first of a suite, or those that the user chose."""

import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pyragym.agents.core.agent import Agent, Pace
from pyragym.agents.families import agents_for
from pyragym.agents.registry import as_list
from pyragym.agents.text.agent import TextAgent
from pyragym.envs.compiled.jit import Array
from pyragym.envs.errors import UserError, one_of, whole_number
from pyragym.envs.games import Game
from pyragym.envs.notation.deal_names import parse_deal, parse_deals
from pyragym.envs.notation.decks import parse_deck, read_decks
from pyragym.eval import statistics
from pyragym.seeds import SUITES

CHOSEN = "chosen"  # in place of a suite's name
SOLVER_DEALS = 5000  # by default, with an agent that takes milliseconds a game
_TEXT_DEALS = 100  # by default, with a language model, whose every call may cost money
WINNABLE_SUITES = {"winnable": "test", "winnable-validation": "validation"}
_MOST_LISTED = 10_000_000  # deals in several ranges together; one range may be of any length


@dataclass(frozen=True)
class Decks:
    """Deals that have no number. They are counted and sliced as those that have."""

    names: Sequence[str]  # such as "line 3" or "pysol:7"
    cards: Array
    places: Array  # in the whole list. They stand in for the numbers, as the seeds of chance.

    def __len__(self) -> int:
        return len(self.names)

    def __getitem__(self, part: slice) -> "Decks":
        return Decks(self.names[part], self.cards[part], self.places[part])


Deals = range | Array | Decks


def numbers_of(deals: Deals) -> Array:
    if isinstance(deals, range):
        return np.arange(deals.start, deals.stop, deals.step)
    return deals.places if isinstance(deals, Decks) else deals


def choose_deals(
    game: Game, agents: Sequence[Agent], suite: str, count: int | None, deal: Any, decks: Any
) -> tuple[str, Deals]:
    """From the arguments of `evaluate`: the name of the suite, and the deals to play."""
    if deal is None and decks is None:
        most = min(map(_most_deals, agents)) if count is None else count
        return suite, suite_deals(game, suite, count)[:most]
    if count is not None or suite != "test":
        raise UserError("chosen deals are all played, so give no suite and no number of deals")
    return CHOSEN, _chosen_deals(game, deal, decks)


def _most_deals(agent: Agent) -> int:
    if isinstance(agent, TextAgent):
        return _TEXT_DEALS
    return SOLVER_DEALS if agent.pace is Pace.SOLVER else sys.maxsize


def suite_deals(game: Game, suite: str, deals: int | None) -> range | Array:
    source = WINNABLE_SUITES.get(one_of("suite", suite, [*SUITES, *WINNABLE_SUITES]))
    numbers = game.winnable_deals(source) if source else SUITES[suite]
    if deals is None:
        deals = min(agents_for(game).deals.evaluation, len(numbers))
    fewest = statistics.measure_of(game).fewest_deals
    return numbers[: whole_number("deals", deals, fewest, len(numbers))]


def _chosen_deals(game: Game, deal: Any, decks: Any) -> Deals:
    if deal is not None and decks is not None:
        raise UserError("give either deals by their numbers or decks, not both")
    if isinstance(decks, str | os.PathLike):
        by_line = read_decks(os.fspath(decks), game)
        return _decks(game, {f"line {line}": deck for line, deck in by_line.items()})
    if decks is not None:
        return _decks(game, {f"deck {n}": deck for n, deck in enumerate(as_list(decks), 1)})
    given = deal.tolist() if isinstance(deal, np.ndarray) else deal
    parts = [parse_deals(each) for each in as_list(given)]
    ranges = [part for part in parts if isinstance(part, range)]
    if not ranges:
        names = (str(name) for part in parts for name in part)
        return _decks(game, {name: parse_deal(name, game) for name in names})
    if len(ranges) < len(parts):
        raise UserError("give either our deal numbers or PySolFC's, not both")
    if len(ranges) == 1:
        return ranges[0]
    whole_number("the number of deals in a list", sum(map(len, ranges)), 1, _MOST_LISTED)
    listed = np.concatenate([numbers_of(part) for part in ranges])
    return listed[np.sort(np.unique(listed, return_index=True)[1])]  # each once, in that order


def _decks(game: Game, by_name: dict[str, Any]) -> Decks:
    if not by_name:
        raise UserError("choose at least one deal")
    cards = []
    for name, deck in by_name.items():
        try:
            cards.append(parse_deck(deck, game))
        except UserError as error:
            raise UserError(f"{name}: {error}") from None
    return Decks(list(by_name), np.array(cards), np.arange(len(cards)))
