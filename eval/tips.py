"""What each tip is worth, and whether the strongest network agrees with it."""

import functools
import textwrap
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from pyragym.agents.built_in import expert_name
from pyragym.agents.core.agent import Agent
from pyragym.agents.core.family import Sizes
from pyragym.agents.families import agents_for, tips_of, why_no_tips
from pyragym.agents.registry import make_agent, make_opponents
from pyragym.agents.seating import Turn
from pyragym.envs.compiled.jit import Array
from pyragym.envs.errors import UserError, whole_number
from pyragym.envs.games import Game, GameLike, make_game
from pyragym.eval import statistics
from pyragym.eval.blocks import Block, Drawing, Table
from pyragym.eval.matches.deals import Deals, numbers_of, suite_deals
from pyragym.eval.matches.match import Match, play
from pyragym.eval.matches.play import play_deals, seat_order
from pyragym.eval.matches.table import title
from pyragym.eval.results import CountDone, Json, Result
from pyragym.eval.statistics import Moments, measure_of


@dataclass
class _Tally:
    applies: int = 0
    follows: float = 0.0
    starkest: float = 0.0
    example: Json | None = None

    def add(self, game: Game, turn: Turn, advised: Array, deals: Array) -> None:
        """`advised` marks the tip's moves, as [row, action]."""
        probabilities, values, _ = turn.decision
        applies = advised.any(axis=1)
        self.applies += int(applies.sum())
        self.follows += float(probabilities[advised].sum())
        appeal = probabilities if values is None else values
        advised_appeal = np.where(advised, appeal, -1)
        gaps = (appeal.max(axis=1) - advised_appeal.max(axis=1)) * applies
        row = int(gaps.argmax())
        if gaps[row] > self.starkest:
            view, family, self.starkest = turn.views[row], game.family, gaps[row]
            self.example = {
                "deal": int(deals[turn.rows[row]]),
                "move": int(view.moves) + 1,
                "position": family.describe(view),
                "tip_plays": family.action_name(view, int(advised_appeal[row].argmax())),
                "expert_plays": family.action_name(view, int(appeal[row].argmax())),
            }


def measure_adherence(
    game: Game,
    expert: Agent,
    opponents: list[Agent],
    tips: Mapping[str, tuple[Agent, Agent]],
    deals: Deals,
    seed: int,
) -> dict[str, Json]:
    """How often the expert does what each tip says, in the positions of its own games.

    `tips` gives a player with each tip, and a player without it. A tip applies where it makes some
    move likelier, and is followed by making such a move. An example is the starkest clash.
    """
    tallies, numbers = {tip: _Tally() for tip in tips}, numbers_of(deals)

    def watch(seat: int, turn: Turn) -> None:
        is_experts = turn.views["seat"] == seat
        for tip, (with_tip, plain) in tips.items() if is_experts.any() else ():
            likelier = _probabilities(with_tip, turn) > _probabilities(plain, turn) + 1e-9
            tallies[tip].add(game, turn, likelier & is_experts[:, None], numbers)

    for seat in range(game.players):
        seats = seat_order([expert, *opponents], seat)
        play_deals(game, seats, deals, seed, seat, on_turn=functools.partial(watch, seat))
    return {
        tip: {
            "applies": tally.applies,
            "followed": tally.follows / tally.applies if tally.applies else None,
            "example": tally.example,
        }
        for tip, tally in tallies.items()
    }


def _probabilities(agent: Agent, turn: Turn) -> Array:
    return agent.decide_afresh(turn.views, turn.keys).probabilities


def effect_rows(study: Json) -> list[list[str]]:
    """The study's table, headings first."""
    game = make_game(study["game"])
    # A game has more deals than usual where wins are rare, and then an effect needs another digit.
    digits = 3 if agents_for(game).deals.evaluation > Sizes().evaluation else 2
    scale = measure_of(game).scale

    def cells(effect: Json) -> list[str]:
        figures = effect["difference"], effect["low"], effect["high"]
        mean, low, high = (f"{figure * scale:+.{digits}f}" for figure in figures)
        return [f"{mean} ({low} to {high})", effect["verdict"]]

    rows = [
        ["tip", "alone", "verdict", "in the full set", "verdict", f"{study['expert']} follows it"]
    ]
    for tip in study["tips"]:
        followed = (
            "-" if tip["followed"] is None else f"{tip['followed']:.0%} of {tip['applies']:,}"
        )
        rows.append([tip["tip"], *cells(tip["alone"]), *cells(tip["in_full_set"]), followed])
        for reading in tip["readings"]:
            rows.append([reading["agent"].removeprefix("tips:"), "", "", *cells(reading), ""])
    return rows


def tip_study_blocks(study: Json) -> list[Block]:
    unit = measure_of(make_game(study["game"])).unit
    method = (
        f"Each figure is what the tip adds, in {unit}: alone on top of the plain baseline, or to "
        f"the full set without it. The intervals are corrected for {study['comparisons']} "
        f"comparisons. The last column counts the turns at which the tip applies, in "
        f"{study['watched_deals']:,} deals played by {study['expert']}."
    )
    parts: list[Block] = [
        title(study),
        Table(effect_rows(study), left_columns=6),
        textwrap.fill(method, 100),
    ]
    for tip in study["tips"]:
        if example := tip["example"]:
            parts.append(
                f"On deal {example['deal']}, move {example['move']}, {tip['tip']} says "
                f"'{example['tip_plays']}', and {study['expert']} prefers "
                f"'{example['expert_plays']}':"
            )
            parts.append(Drawing(textwrap.indent(example["position"], "    ")))
    return parts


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
