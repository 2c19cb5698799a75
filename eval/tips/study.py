"""What each tip is worth, and whether the strongest network agrees with it."""

from collections import defaultdict
from typing import Any, NamedTuple

from pyragym.agents.built_in import expert_name
from pyragym.agents.families import agents_for, tips_of, why_no_tips
from pyragym.agents.registry import make_agent, make_opponents
from pyragym.envs.errors import UserError, whole_number
from pyragym.envs.games import Game, GameLike, make_game
from pyragym.eval import statistics
from pyragym.eval.blocks import Block
from pyragym.eval.matches.deals import suite_deals
from pyragym.eval.matches.match import Match, play
from pyragym.eval.progress import CountDone
from pyragym.eval.results import Json, Result
from pyragym.eval.statistics import Moments
from pyragym.eval.tips.adherence import measure_adherence
from pyragym.eval.tips.table import tip_study_blocks

WATCHED_DEALS = 2000  # the most that the network plays, for how often it follows each tip


class TipStudy(Result):
    """The JSON of `pyragym tips`, which prints as its tables."""

    def blocks(self) -> list[Block]:
        return tip_study_blocks(self)


class _Comparison(NamedTuple):
    tip: str
    kind: str  # alone, in_full_set or reading
    first: str  # a selection of tips, whose gain over the second is measured
    second: str


def study_tips(
    game: GameLike,
    deals: int | None = None,
    *,
    against: Any = None,
    suite: str = "test",
    seed: int = 0,
    workers: int | None = None,
    progress: CountDone | None = None,
    adherence: bool = True,
    **rules: Any,
) -> TipStudy:
    """Measure what each well-known tip is worth: alone, and by leaving it out of the full set.

    Args:
        game: A preset's name, such as "tripeaks"; a level file; or a game from `make_game`.
        deals: How many. The default suits the game.
        against: Who sits in the other seats of the drinking game; by default "mixed".
        suite: "test" or "winnable"; or for tuning, "validation" or "winnable-validation".
        seed: Seeds the agents' own random choices.
        workers: How many work at once; by default one a core. No result depends on it.
        progress: Called now and then with the deals done, and the deals in all.
        adherence: Whether to count also how often the shipped network follows each tip.
        rules: Options to change, such as wrap=True.

    Returns:
        The JSON of `pyragym tips` as a dict, which prints as its table.

    Example:
        print(pyragym.study_tips("tripeaks", deals=200))
    """
    game = make_game(game, **rules)
    if reason := why_no_tips(game):
        raise UserError(reason)
    against = tips_of(game).opponent if against is None else against
    deals = agents_for(game).deals.tip_study if deals is None else deals
    numbers, opponents = suite_deals(game, suite, deals), make_opponents(against, game)
    seed, comparisons = whole_number("seed", seed, 0), _comparisons(game)
    selections = (name for each in comparisons for name in (each.first, each.second))
    players = {name: make_agent(f"tips:{name}", game) for name in selections}
    expert = expert_name(game)

    match = Match(game, list(players.values()), opponents, suite, numbers, seed)
    gains = [Moments() for _ in comparisons]
    for chunk in play(match, workers):
        payoffs = dict(zip(players, chunk.payoffs, strict=True))
        for comparison, gain in zip(comparisons, gains, strict=True):
            gain.add(payoffs[comparison.first] - payoffs[comparison.second])
        if progress:
            progress(gains[0].count, len(numbers))

    # Bonferroni's correction: all the intervals hold together with the usual confidence.
    confidence = statistics.bonferroni(len(comparisons))
    effects = defaultdict[tuple[str, str], list[Json]](list)
    for comparison, gain in zip(comparisons, gains, strict=True):
        effects[comparison.tip, comparison.kind].append(_effect(game, comparison, gain, confidence))
    pairs = {c.tip: (players[c.first], players[c.second]) for c in comparisons if c.kind == "alone"}
    watched = numbers[: WATCHED_DEALS if adherence else 0]
    found = {key: {"applies": 0, "followed": None, "example": None} for key in pairs}
    if adherence:
        found = measure_adherence(game, make_agent(expert, game), opponents, pairs, watched, seed)
    rows = [
        {
            "tip": tip,
            "readings": effects[tip, "reading"],
            "alone": effects[tip, "alone"][0],
            "in_full_set": effects[tip, "in_full_set"][0],
            **found[tip],
        }
        for tip in pairs
    ]
    return TipStudy(
        **match.describe(),
        comparisons=len(comparisons),
        expert=expert,
        watched_deals=len(watched),
        tips=rows,
    )


def _comparisons(game: Game) -> list[_Comparison]:
    tips = tips_of(game)

    def only(some: set[str]) -> str:
        return ",".join(tip for tip in tips.advice if tip in some) or "none"

    every, plain, comparisons = set(tips.advice), set(tips.plain), []
    for tip in tips.advice:
        comparisons.append(_Comparison(tip, "alone", only(plain | {tip}), only(plain - {tip})))
        comparisons.append(_Comparison(tip, "in_full_set", only(every), only(every - {tip})))
        for reading in tips.readings.get(tip, ())[1:]:
            comparisons.append(_Comparison(tip, "reading", f"{tip}={reading}", only(every - {tip})))
    return comparisons


def _effect(game: Game, comparison: _Comparison, gain: Moments, confidence: float) -> Json:
    mean, low, high = statistics.measure_of(game).difference(gain, confidence)
    return {
        "agent": f"tips:{comparison.first}",
        "baseline": f"tips:{comparison.second}",
        "difference": mean,
        "low": low,
        "high": high,
        "verdict": "helps" if low > 0 else "hurts" if high < 0 else "no measurable effect",
    }
