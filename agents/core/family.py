"""What the agents need to know about a game. Shared code asks this object, and names no game."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, NamedTuple

from pyragym.agents.core.agent import Agent
from pyragym.agents.core.baselines import greedy_agent
from pyragym.agents.core.countables import Countables
from pyragym.agents.core.features import MoveFeatures
from pyragym.agents.core.limits import Limits
from pyragym.agents.core.readable import View
from pyragym.agents.core.tip_selection import Tips, TipSelection
from pyragym.agents.core.tree import PublicTree
from pyragym.envs.compiled.jit import Array, States
from pyragym.envs.core.state import OwnState
from pyragym.envs.errors import UserError
from pyragym.envs.games import Game

AgentMaker = Callable[[Game], Agent]

# In a pool of opponents for self-play: the policy as it is now, and as it was at some earlier time.
LATEST, SNAPSHOT = "latest", "snapshot"


@dataclass(frozen=True, kw_only=True)
class Pruning(Generic[OwnState]):
    """What the solver may skip. All are kernels.

    `rank_places` holds the places in the deck of each rank, as bit masks. An *anchor* is the
    position after the last removal. `shortest` says whether the solver seeks a shortest win.
    """

    # (state, rank_places): prepare the first position, and say whether it is lost already.
    begin: Callable[[OwnState, Array], bool]
    # (before, after, rank_places): whether this move has lost the game.
    is_lost: Callable[[OwnState, OwnState, Array], bool]
    # (state, action): whether the position after this move is an anchor.
    is_anchor: Callable[[OwnState, int], bool]
    # (state, anchor, shortest): the actions to try, as a bit mask.
    worth_trying: Callable[[OwnState, OwnState, bool], int]
    # (state, actions): the one of these to try first.
    first_of: Callable[[OwnState, int], int]
    # (state, rank_places): a lower bound on the moves still to make.
    moves_needed: Callable[[OwnState, Array], int]
    # (state, anchor, rank_places, shortest): a key, or 0 to store nothing, and a cost. Of two
    # positions with one key, the cheaper will do.
    signature: Callable[[OwnState, OwnState, Array, bool], tuple[int, int]]


class Sight(NamedTuple, Generic[OwnState]):
    """What advice needs, to follow what a player knows through a game. Both are kernels."""

    # (before, after): the places whose cards a move lets the player see, perhaps not for the first
    # time.
    shown_by: Callable[[OwnState, OwnState], int]
    # (state): a number that tells apart any two positions of one deal that can go on differently.
    position_key: Callable[[OwnState], int]


class Optimum(NamedTuple):
    """What the best fair play can do from some views."""

    chances: Array | None  # [view, action]: of winning after each; None if a limit came first
    nodes: int


class OpenSolver(NamedTuple):
    """For a solitaire in which, sooner or later, only the order of the stock is unknown."""

    is_open: Callable[[States], Array]  # for each view, whether it has come to that
    sizes: Callable[[States], Array]  # for each, about how many positions a solve goes through
    # From an open view, followed by any that play can come to from it.
    solve: Callable[[Game, States, Limits], Optimum]


@dataclass(frozen=True, kw_only=True)
class Planning(Generic[OwnState]):
    """What the solver, `search` and the learners need from a solitaire."""

    pruning: Pruning
    is_hopeless: Callable[[OwnState], bool]  # a kernel: whether counting shows that a view is lost
    search_nodes: int  # by default, the moves that `search` judges for each choice
    value_error: float  # the network's, in comparing two moves; in standard deviations of a game
    # Which views have no unseen card in play, in a game that can leave some cards out.
    hides_nothing: Callable[[States], Array | bool] = lambda _views: False
    sight: Sight | None = None  # for a game whose positions can be typed
    open_solver: OpenSolver | None = None
    endgame_a_node: int = 0  # `search` solves a view whose size is at most this times its nodes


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


class FamilyAgents(ABC):
    """Subclass this for a game. Only its tips are required."""

    tips: ClassVar[Tips]
    advice: ClassVar[Mapping[str, str]] = {}  # each tip as a person would be told it
    plain_tips: ClassVar[tuple[str, ...]] = ()  # a tip is measured alone on top of these
    simple_player: ClassVar[str]  # that a report sets beside `random` and the tips
    rivals: ClassVar[tuple[str, ...]] = ()  # that a run's final comparison plays, beside the tips

    features: ClassVar[tuple[MoveFeatures, ...]] = ()  # the tiers, cheapest first
    readable_view: ClassVar[type[View] | None] = None  # for people's own heuristics
    planning: ClassVar[Planning | None] = None
    countables: ClassVar[Countables | None] = None  # for `explain` and `learned-tips`

    # How many deals are played when nobody says.
    evaluation_deals: ClassVar[int] = 100_000
    report_deals: ClassVar[int] = 20_000  # enough to see the effects, in seconds
    tip_study_deals: ClassVar[int | None] = None  # None: as many as in an evaluation
    explanation_deals: ClassVar[int] = 4000  # that the rules learn from, in each round

    tip_study_opponent: ClassVar[str | None] = None
    wins_are_rare: ClassVar[bool] = False  # so that a tip's effect needs another digit

    @abstractmethod
    def tip_weights(self, game: Game) -> Mapping[str, float]:
        """The tuned numbers of the tips, each named TIP.PART."""

    @abstractmethod
    def tips_agent(
        self, name: str, game: Game, tips: TipSelection, weights: Mapping[str, float]
    ) -> Agent: ...

    def idle_weights(self, game: Game) -> tuple[str, ...]:
        """Those that can change no move in this game, and so are not tuned."""
        return ()

    def why_tips_do_not_apply(self, game: Game) -> str | None:
        return None

    def scripted_agents(self, game: Game) -> Mapping[str, AgentMaker]:
        """The game's own named players, beside `random` and `tips`."""
        return {}

    def networks(self, game: Game) -> Mapping[str, str]:
        """For `best` and `solid`, the shipped network that plays these rules.

        Under the very rules of a preset that has a network, `best` takes that one instead.
        """
        return {}

    def learned_tips_preset(self, game: Game) -> str:
        """The one whose rules `learned-tips` follows here, if any were shipped for it."""
        return game.family.usual_preset

    def equilibrium(self, game: Game) -> Equilibrium | None:
        return None

    def local_best_responses(self, target: Agent, base: Agent) -> list[Agent]:
        """Searches that know the policy of `target`, and improve on `base` at a table of it.

        One that can estimate its gain over `base` without bias counts that as its "improvement".
        """
        return []

    def outlook(self, agent: Agent, views: States) -> tuple[Array, str]:
        """What each action is worth to the agent in the one view, and in what sense."""
        return agent.action_values(views)[0], "the chance of winning"

    def open_spiel_game(self, game: Game) -> Any:
        raise UserError(f"{game} has no form in OpenSpiel")

    def habits(self, game: Game) -> Habits | None:
        return None

    def stock_comes_round(self, game: Game) -> bool:
        """Whether play goes on once every card has been seen, so that the solver can take over."""
        return False

    def first_pass_is_free(self, game: Game) -> bool:
        """Whether a player can look through the whole stock at no cost."""
        return False

    def ppo_settings(self, game: Game) -> Mapping[str, Any]:
        """Changes to the defaults of `train.settings.Settings`, tuned on validation deals."""
        return {}

    def response_settings(self, game: Game) -> Mapping[str, Any]:
        """Further changes, for a run against fixed opponents."""
        return {}

    def mlp_settings(self, game: Game) -> Mapping[str, Any]:
        """Further changes, for a network that learns from the env's own observation."""
        return {}

    def value_settings(self, game: Game) -> Mapping[str, Any]:
        """Changes to the defaults of `ValueSettings`."""
        return {}


class SolitaireAgents(FamilyAgents):
    simple_player = "greedy"
    rivals = ("random", "greedy")

    def scripted_agents(self, game: Game) -> Mapping[str, AgentMaker]:
        return {"greedy": greedy_agent}
