"""The results that the commands print as JSON, key by key. docs/cli.md says what they mean."""

from collections.abc import Mapping, Sequence
from typing import Any, Generic, NotRequired, TypedDict, TypeVar, cast

from pyragym.agents.provenance import Provenance
from pyragym.envs.core.options import Options
from pyragym.eval.blocks import Block, as_html, as_text

_Json = TypeVar("_Json", bound=Mapping[str, object])


class Result(dict[str, Any], Generic[_Json]):
    """A plain dict to its user. It prints as the command's text, and as tables in a notebook."""

    def blocks(self) -> Sequence[Block]:
        raise NotImplementedError

    def __repr__(self) -> str:
        return as_text(self.blocks())

    def _repr_html_(self) -> str:
        return as_html(self.blocks())

    @property
    def typed(self) -> _Json:
        """The same dict, for the type checker."""
        return cast(_Json, self)


class Interval(TypedDict):
    mean: float
    low: float
    high: float


class Difference(TypedDict):
    """From a baseline, paired."""

    difference: float
    difference_low: float
    difference_high: float
    within_noise: bool


class Standing(Interval, Difference):
    agent: str


class LevelRow(Interval, Difference):
    level: str
    deals: int


class Conduct(TypedDict):
    illegal_moves: int
    seconds_per_game: float
    ceiling: bool
    undecided: NotRequired[int]  # for a ceiling
    left_to_tips: NotRequired[float]  # for a heuristic: the share of its turns
    calls: NotRequired[int]  # for a text agent, as are the next two
    retries: NotRequired[int]
    empty_replies: NotRequired[int]


class AgentRow(Standing, Conduct):
    """It also has the keys of its game's scorecard, which `scorecard_of` gives."""

    nash_conv: NotRequired[float]  # after training on a small game
    against: NotRequired[str]  # in a round robin
    levels: NotRequired[list[LevelRow]]  # in a game of several


def scorecard_of(row: AgentRow) -> Mapping[str, Any]:
    return row


class Setup(TypedDict):
    game: str
    options: Options
    against: list[str]
    suite: str
    deals: int
    seed: int
    confidence: float
    provenance: Provenance


class EvaluationJson(Setup):
    baseline: AgentRow
    agents: list[AgentRow]


class WorstTable(Interval):
    against: str


class Rank(Interval):
    agent: str
    worst: WorstTable


class RoundRobinJson(EvaluationJson):
    round_robin: list[list[AgentRow]]  # [agent][opponent]
    ranking: list[Rank]


class TrialRow(TypedDict):
    parameters: dict[str, float]
    validation: float


class TuningJson(EvaluationJson):
    agent: str  # the winner's name
    parameters: dict[str, float]
    ranges: dict[str, list[float]]
    gain: Difference | None  # over the untuned agent, if it had a default for every keyword
    validation_deals: int
    trials: list[TrialRow]
    out: str


class Effect(TypedDict):
    agent: str
    baseline: str
    difference: float
    low: float
    high: float
    verdict: str


class Clash(TypedDict):
    """A position in which a tip and the expert disagree."""

    deal: int
    move: int
    position: str
    tip_plays: str
    expert_plays: str


class Adherence(TypedDict):
    applies: int
    followed: float | None
    example: Clash | None


class TipRow(Adherence):
    tip: str
    readings: list[Effect]
    alone: Effect
    in_full_set: Effect


class TipStudyJson(Setup):
    comparisons: int
    expert: str
    watched_deals: int
    tips: list[TipRow]


class MoveRow(Difference):
    move: str
    action: int
    chance: float
    low: float
    high: float
    tips: bool


class AdviceJson(TypedDict):
    game: str
    options: Options
    position: str
    won: bool
    exact: bool
    player: str
    samples: int
    seed: int
    confidence: float
    forgotten: int
    foreseen: int
    moves: list[MoveRow]
    provenance: Provenance


class WinRate(Interval):
    agent: str


class Winnable(Interval):
    undecided: int


class StockRow(TypedDict):
    stock: int
    agents: list[WinRate]
    winnable: Winnable


class LevelRating(TypedDict):
    level: str
    options: Options
    stocks: list[StockRow]  # from 0 cards on
    target_stock: int | None


class RatingJson(TypedDict):
    deals: int
    seed: int
    confidence: float
    player: str
    target: float | None
    levels: list[LevelRating]
    provenance: Provenance


class RuleJson(TypedDict):
    """Either points for a feature, or a frequency with its conditions."""

    text: str
    habit: str | None
    feature: NotRequired[str]
    points: NotRequired[int]
    at_least: NotRequired[dict[str, int]]
    frequency: NotRequired[float]


class ExplanationJson(TypedDict):
    game: str
    options: Options
    agent: str
    seed: int
    training_deals: int
    instructions: str
    rules: list[RuleJson]
    suite: str
    agreement: float | None  # None if the agent never had a choice
    agreement_deals: int
    choices: int
    evaluations: list[EvaluationJson]  # one for each table
    provenance: Provenance


class BlunderKind(Interval):
    kind: str
    moves: float  # a game


class JudgedMove(Interval):
    """The interval is that of the chance of winning that it gave up."""

    move: int
    played: str
    better: str  # the judge's
    kind: str | None  # None where the two are the same
    exact: bool  # whether the best fair play is the judge of it


class WorstMove(JudgedMove):
    deal: int
    position: str
    drawing: str


class BlundersJson(Setup):
    agent: str
    judge: str
    samples: int
    exact_share: float  # of the choices; `judge` played out the rest
    win_rate: Interval
    cost: Interval
    kinds: list[BlunderKind]
    worst: list[WorstMove]


class ReviewedMove(JudgedMove):
    is_blunder: bool


class Hindsight(TypedDict):
    winnable: bool | None  # as dealt; None if the solver gave up on the way
    lost_at: int | None  # the move after which it was not
    played: str | None
    winning: str | None


class ReviewJson(TypedDict):
    game: str
    options: Options
    deal: int | None
    player: str
    won: bool | None  # None: unfinished
    judge: str
    samples: int
    seed: int
    confidence: float
    moves: list[ReviewedMove]
    hindsight: Hindsight
    provenance: Provenance


class Response(TypedDict):
    name: str
    gain: float


class MeasuredResponse(Response):
    low: float
    high: float
    deals: int
    validation_gain: float


class ExactExploitJson(TypedDict):
    game: str
    agent: str
    nash_conv: float
    values: list[float]
    best_responses: list[float]
    exact: bool
    gain: float
    responses: list[Response]
    provenance: Provenance


class BestResponseJson(TypedDict):
    game: str
    options: Options
    agent: str
    exact: bool
    lower_bound: bool
    gain: float
    low: float
    high: float
    response: str  # the name of the strongest
    responses: list[MeasuredResponse]
    run: str
    steps: int
    evaluation: Result[EvaluationJson]
    provenance: Provenance


class SettingRow(TypedDict):
    setting: str
    seeds: list[int]
    validation: float
    iqm: float
    low: float | None
    high: float | None
    beats_tips: float
    beats_tips_low: float
    beats_tips_high: float
    test_scores: list[float]
    failed_seeds: int


class SweepGame(TypedDict):
    game: str
    options: Options
    deals: int
    validation_deals: int
    tips: float
    settings: list[SettingRow]
    picked: str


class FailedRun(TypedDict):
    game: str
    setting: str
    seed: int
    cause: str


class SweepJson(TypedDict):
    confidence: float
    games: list[SweepGame]
    failed: list[FailedRun]
    provenance: Provenance
    out: NotRequired[str]
    trained: NotRequired[int]


class Score(TypedDict):
    """On the benchmark's normalised scale."""

    score: float
    low: float
    high: float
    tips: float
    sees_more: bool  # than its track's observation


class Improvement(TypedDict):
    baseline: str
    probability: float
    low: float
    high: float


class Profile(TypedDict):
    thresholds: list[float]
    shares: list[float]


class TrackRow(Score):
    track: str
    profile: Profile
    improvement: list[Improvement]


class TaskRow(Score):
    task: str
    track: str
    game: str
    against: str | None
    measure: str
    deals: int
    zero: float
    one: float
    scores: list[float]  # by seed, as are the next two
    raw: list[float]
    errors: list[float]
    illegal_moves: int


class BenchmarkJson(Score):
    format_version: int
    version: int
    agent: str
    seeds: int
    quick: bool
    citable: bool
    confidence: float
    tracks: list[TrackRow]
    tasks: list[TaskRow]
    provenance: Provenance
