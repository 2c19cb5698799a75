"""Finding an agent's rules, and measuring how they agree with it and how they play."""

import textwrap
from dataclasses import asdict
from typing import Any

import numpy as np

from pyragym.agents.core.agent import Agent, Pace
from pyragym.agents.families import agents_for, countables_for
from pyragym.agents.provenance import provenance
from pyragym.agents.registry import make_agent, make_opponents
from pyragym.agents.rulebooks.players import rules_agent
from pyragym.agents.rulebooks.rules import (
    MOST_RULES,
    Frequency,
    Points,
    Rule,
    instructions,
    sentences,
)
from pyragym.envs.errors import whole_number
from pyragym.envs.files import printable
from pyragym.envs.games import Game, GameLike, make_game
from pyragym.eval.blocks import Block, Drawing
from pyragym.eval.explanation.choices import (
    chance_given_up,
    choices_of,
    cost_of_differing,
    gives_values,
    joined,
    labelled,
)
from pyragym.eval.explanation.points import fit_points
from pyragym.eval.matches.deals import suite_deals
from pyragym.eval.matches.evaluation import evaluate
from pyragym.eval.matches.table import evaluation_blocks
from pyragym.eval.results import Progress, Result, no_progress
from pyragym.eval.workers import count_workers
from pyragym.seeds import TRAINING

_NAME = "rules"
_ROUNDS = 3  # for an agent that gives values
_SLOW_AGENT_DEALS = 500
_MOST_DEALS = 1_000_000
_AGREEMENT_DEALS = 1000


class Explanation(Result):
    """The JSON of `pyragym explain`, which prints as its rules and their results."""

    def agent(self) -> Agent:
        """One that plays by these rules."""
        fields = [{k: v for k, v in rule.items() if k != "text"} for rule in self["rules"]]
        rules = [Points(**each) if "points" in each else Frequency(**each) for each in fields]
        return rules_agent(_NAME, make_game(self["game"], **self["options"]), rules)

    def blocks(self) -> list[Block]:
        agent = printable(self["agent"])
        lines = [f"{n:>2}. {rule['text']}" for n, rule in enumerate(self["rules"], 1)]
        parts: list[Block] = [
            f"The rules of {agent}, in {make_game(self['game'], **self['options'])}",
            textwrap.fill(self["instructions"], 100),
            Drawing(
                "\n".join(lines) or "There are none: no count tells its moves from the others."
            ),
        ]
        if self["agreement"] is not None:
            parts.append(
                f"They agree with {agent} on {self['agreement']:.0%} of its {self['choices']:,} "
                f"choices in {self['agreement_deals']:,} {self['suite']} deals."
            )
        return parts + [block for each in self["evaluations"] for block in evaluation_blocks(each)]


def explain(
    game: GameLike,
    agent: Any,
    deals: int | None = None,
    *,
    max_rules: int = MOST_RULES,
    training_deals: int | None = None,
    against: Any = None,
    suite: str = "test",
    seed: int = 0,
    workers: int | None = None,
    progress: Progress = no_progress,
    **rules: Any,
) -> Explanation:
    """Distil an agent into a few rules that a person can follow, and see how well they play.

    Args:
        game: A preset's name, such as "tripeaks"; a level file; or a game from `make_game`.
        agent: Anything that `make_agent` takes.
        deals: How many the rules then play, paired with `tips`. The default suits the game.
        max_rules: At most 12.
        training_deals: How many the rules learn from, in each round. The default suits the game.
        against: Who sits in the other seats. By default both `tips` and `mixed` get a table.
        suite: Where the rules are measured: "test", or while you try things out, "validation".
        seed: Seeds the agents' own random choices.
        workers: How many work at once on those deals; by default one a core.
        progress: Called now and then with the share done, and a line of status.
        rules: Options to change, such as wrap=True.

    Returns:
        The JSON of `pyragym explain` as a dict, which prints as its text. Its method `agent()`
        makes a player of the rules.

    Example:
        found = pyragym.explain("tripeaks", "greedy", deals=100, training_deals=20)
        print(found["rules"][0]["text"])
        print(pyragym.evaluate("tripeaks", found.agent(), deals=100))
    """
    game = make_game(game, **rules)
    countables, teacher = countables_for(game), make_agent(agent, game)
    fewest = sum(1 + bool(habit.aiming) for habit in countables.habits) or 1
    max_rules = whole_number("max_rules", max_rules, fewest, MOST_RULES)
    if training_deals is None:
        usual = agents_for(game).deals.explanation
        training_deals = _SLOW_AGENT_DEALS if teacher.pace is not Pace.BATCHED else usual
    training_deals = whole_number("training_deals", training_deals, 1, _MOST_DEALS)
    numbers, seed = suite_deals(game, suite, deals), whole_number("seed", seed, 0)
    workers, tables = count_workers(workers), _tables(game, against)

    progress(0.0, "finding the rules")
    found: list[Rule]
    if countables.habits:
        found = _find_frequencies(game, teacher, tables, training_deals, max_rules, seed)
    else:
        found = [*_find_points(game, teacher, training_deals, max_rules, seed, progress)]
    student = rules_agent(_NAME, game, found)

    progress(0.8, "playing by them")
    watched = numbers[: min(_AGREEMENT_DEALS, training_deals)]
    overlaps = np.concatenate(
        [
            np.minimum(chances, student.decide_afresh(views, keys).probabilities).sum(axis=1)
            for opponents in tables
            for views, keys, chances in choices_of(game, [teacher, *opponents], watched, seed)
        ]
    )
    setup: dict[str, Any] = {"suite": suite, "seed": seed, "workers": workers}
    played = [evaluate(game, student, len(numbers), against=t or None, **setup) for t in tables]
    texts = sentences(found, countables)
    return Explanation(
        game=game.preset,
        options=dict(game.options),
        agent=teacher.name,
        seed=seed,
        training_deals=training_deals,
        instructions=instructions(countables),
        rules=[{"text": t, **asdict(r)} for t, r in zip(texts, found, strict=True)],
        suite=suite,
        agreement=float(overlaps.mean()) if overlaps.size else None,
        agreement_deals=len(watched),
        choices=overlaps.size,
        evaluations=played,
        provenance=provenance([game], [teacher]),
    )


def _tables(game: Game, against: Any) -> list[list[Agent]]:
    """The opponents at each. A solitaire has one table, with nobody at it."""
    tips = agents_for(game).tips
    second = tips and tips.opponent
    names = [against, second] if second and against is None else [against]
    return [make_opponents(name, game) for name in names]


def _find_points(
    game: Game,
    teacher: Agent,
    deals: int,
    most_rules: int,
    seed: int,
    progress: Progress,
) -> list[Points]:
    names = countables_for(game).names
    if not gives_values(teacher):
        seen = choices_of(game, [teacher], TRAINING[:deals], seed)
        return fit_points(joined(cost_of_differing(game, each) for each in seen), names, most_rules)
    # AggreVaTe: the rules play the later rounds, and so meet the positions that their faults cause.
    player: Agent = teacher
    examples = []
    for done in range(_ROUNDS):
        seen = choices_of(game, [player], TRAINING[done * deals : (done + 1) * deals], seed)
        examples += [chance_given_up(game, each, player, teacher) for each in seen]
        found = fit_points(joined(examples), names, most_rules)
        player = rules_agent(_NAME, game, found)
        progress(0.8 * (done + 1) / _ROUNDS, "finding the rules")
    return found


def _find_frequencies(
    game: Game, teacher: Agent, tables: list[list[Agent]], deals: int, most_rules: int, seed: int
) -> list[Rule]:
    from pyragym.eval.explanation.frequencies import fit_frequencies  # imports scikit-learn

    examples = joined(
        labelled(game, views, chances)
        for opponents in tables
        for views, _, chances in choices_of(game, [teacher, *opponents], TRAINING[:deals], seed)
    )
    return fit_frequencies(examples, countables_for(game), most_rules)
