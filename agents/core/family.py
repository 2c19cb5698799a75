"""What the agents need to know about a game. Shared code asks this object, and names no game."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Any, NamedTuple

from pyragym.agents.core.agent import Agent
from pyragym.agents.core.card_graph import CardReader
from pyragym.agents.core.features import Countables, MoveFeatures
from pyragym.agents.core.planning import Planning
from pyragym.agents.core.tips import Tips
from pyragym.agents.core.tree import PublicTree
from pyragym.agents.core.valuer import Valuer
from pyragym.agents.core.worlds import View
from pyragym.envs.core.family import Family
from pyragym.envs.games import Game

AgentMaker = Callable[[Game], Agent]
Changes = Callable[[Game], Mapping[str, Any]]

# In a pool of opponents for self-play: the policy as it is now, and as it was at some earlier time.
LATEST, SNAPSHOT = "latest", "snapshot"


class Scripted(NamedTuple):
    """One of a game's own named players."""

    make: AgentMaker
    about: str = ""  # for the browser, which offers no player without this line


class Training(NamedTuple):
    """Changes to the defaults in `train.settings`, tuned on validation deals."""

    algo: str = "ppo"  # for the network `moves`
    ppo: Changes = lambda _game: {}
    response: Changes = lambda _game: {}  # on top of `ppo`, against fixed opponents
    mlp: Changes = lambda _game: {}  # on top of `ppo`, for a network that reads an observation
    cards: Changes = lambda _game: {}  # on top of `mlp`, for the networks `cards` and `cards-gru`
    value: Changes = lambda _game: {}


class Shipped(NamedTuple):
    """Files that come with a game: FOLDER/networks/NAME.json, and FOLDER/rules/PRESET.json."""

    folder: Path
    # The names of the networks for `best` and any `solid`. A network that is named after a preset
    # comes first, under the very rules of that preset.
    networks: Callable[[Game], Mapping[str, str]]
    # The preset whose rules `learned-tips` follows, if the folder has any.
    rules: Callable[[Game], str] = lambda game: game.family.usual_preset


class Sizes(NamedTuple):
    """How many deals are played when nobody says."""

    evaluation: int = 100_000
    report: int = 20_000  # enough to see the effects, in seconds
    tip_study: int | None = None  # None: as many as in an evaluation
    explanation: int = 4000  # that the rules learn from, in each round


class Equilibrium(NamedTuple):
    """For rules so small that the whole game tree can be analysed."""

    tree: Callable[[], PublicTree]
    agent: str  # the name of the one that plays it
    make_agent: AgentMaker


class Habits(NamedTuple):
    """A chart of a report: how often the runs make each kind of move, beside the simple player."""

    title: str
    caption: str
    rates: Mapping[str, list[float]]  # the simple player's, for each `HABIT_rates` of an evaluation


class TableAnalysis(NamedTuple):
    """Ways to study a player at a table."""

    equilibrium: Callable[[Game], Equilibrium | None] = lambda _game: None
    # (target, base): searches that know the policy of `target`, and improve on `base` at a table of
    # it. A search that can estimate that gain without bias counts it as its "improvement".
    responses: Callable[[Agent, Agent], list[Agent]] = lambda _target, _base: []
    valuer: Callable[[Agent], Valuer] = Valuer  # what each move is worth to an agent
    open_spiel_game: Callable[[Game], Any] | None = None
    habits: Callable[[Game], Habits | None] = lambda _game: None


@dataclass(frozen=True, eq=False)
class Agents:
    """A game with what its agents can use. Each part after the first is optional."""

    family: Family
    _: KW_ONLY
    tips: Tips | None = None
    scripted: Callable[[Game], Mapping[str, Scripted]] = lambda _game: {}
    simple_player: str | None = None  # for a report; by default `greedy`, or at a table `random`
    view: type[View] = View  # for people's own heuristics
    features: tuple[MoveFeatures, ...] = ()  # the tiers for the network `moves`, cheapest first
    cards: CardReader | None = None  # for the network `cards`
    countables: Countables | None = None  # for `explain` and `learned-tips`
    planning: Planning = Planning()  # noqa: RUF009
    analysis: TableAnalysis = TableAnalysis()  # noqa: RUF009
    training: Training = Training()  # noqa: RUF009
    shipped: Shipped | None = None
    deals: Sizes = Sizes()  # noqa: RUF009
