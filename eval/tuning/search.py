"""Optuna proposes the numbers, validation deals judge them, and test deals the winner, once."""

import functools
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from pyragym.agents.core.agent import Pace
from pyragym.agents.core.answers import AgentFailure
from pyragym.agents.core.keywords import REQUIRED, Keywords, name_with_keywords, spell_keywords
from pyragym.agents.families import agents_for, baseline_name
from pyragym.agents.parameters import parameters_of, with_parameters
from pyragym.agents.provenance import fingerprint, require_same
from pyragym.agents.registry import make_agent, make_opponents
from pyragym.envs.compiled.jit import Array
from pyragym.envs.errors import UserError, import_extra, one_of, whole_number
from pyragym.envs.files import printable
from pyragym.envs.games import Game, GameLike, make_game
from pyragym.eval import statistics
from pyragym.eval.blocks import Block, Drawing, Table
from pyragym.eval.matches.deals import suite_deals
from pyragym.eval.matches.evaluation import evaluate
from pyragym.eval.matches.table import evaluation_blocks, scale_of
from pyragym.eval.results import CountDone, Json, Result
from pyragym.eval.statistics import Moments
from pyragym.eval.tuning.ranges import Range, choose_ranges
from pyragym.eval.tuning.trials import Trial, TrialFile, claim_path
from pyragym.eval.workers import count_workers


def tuning_blocks(tuning: Json) -> list[Block]:
    scale, trials = scale_of(tuning), tuning["trials"]
    best = scale.show(max(trial["validation"] for trial in trials))
    lead = (
        f"The best of {len(trials)} trials scored {best} on {tuning['validation_deals']:,} "
        "validation deals, which flatters it. It is:"
    )
    table = [["keyword", "tuned", "searched"]]
    for name, (low, high) in tuning["ranges"].items():
        table.append([name, f"{tuning['parameters'][name]:g}", f"{low:g} to {high:g}"])
    parts: list[Block] = [lead, Drawing(f"  {printable(tuning['agent'])}"), Table(table)]
    parts += evaluation_blocks(tuning)
    if gain := tuning["gain"]:
        interval = scale.interval(gain["difference_low"], gain["difference_high"], "+")
        noise = ", which is within noise" if gain["within_noise"] else ""
        parts.append(
            f"Tuning gained {scale.show(gain['difference'], '+')} {scale.unit} ({interval}){noise}."
        )
    return parts


TRIALS = 50
HEURISTIC_DEALS = 2000  # for each trial of an agent that is written in Python
_TEST_DEALS_A_TRIAL_DEAL = 5
_VALIDATION_SUITES = {"test": "validation", "winnable": "winnable-validation"}


class Tuning(Result):
    """The JSON of `pyragym tune`, which prints as its tables."""

    def blocks(self) -> list[Block]:
        return tuning_blocks(self)


def tune(
    game: GameLike,
    agent: Any,
    parameters: Mapping[str, Any] | None = None,
    trials: int = TRIALS,
    *,
    deals: int | None = None,
    test_deals: int | None = None,
    against: Any = None,
    suite: str = "test",
    seed: int = 0,
    workers: int | None = None,
    out: str | Path | None = None,
    resume: bool = False,
    progress: CountDone | None = None,
    **rules: Any,
) -> Tuning:
    """Search for an agent's best numbers. It needs the extra `optuna`.

    Every trial plays the same validation deals. The winner then plays test deals once, paired with
    the untuned agent and with `tips`.

    Args:
        game: A preset's name, such as "tripeaks"; a level file; or a game from `make_game`.
        agent: "tips", "py:FILE.py:NAME", "policy:FILE.py:NAME", or a function or class.
        parameters: A range for each keyword to search, as (low, high) or (low, high, "log"). By
            default, every keyword that has a number for its default.
        trials: How many sets of numbers to try. The first is the agent's own, if it is in range.
        deals: How many validation deals each trial plays. The default suits the game and agent.
        test_deals: How many the final comparison plays; by default five times as many.
        against: Who sits in the other seats, as for `evaluate`.
        suite: "test", or "winnable" to keep to winnable deals, in the trials too.
        seed: Seeds the search, and the agents' own random choices.
        workers: How many work at once; by default one a core. No result depends on it.
        out: The file that keeps the trials; by default the first free runs/tune-GAME-N.json.
        resume: Go on from the trials in `out`, or else in the latest such file.
        progress: Called after each trial with the trials done, and the trials in all.
        rules: Options to change, such as wrap=True.

    Returns:
        The JSON of `pyragym tune` as a dict, which prints as its tables. The best numbers are in
        its `parameters`.

    Example:
        result = pyragym.tune("tripeaks", "tips", {"spare.starts": (0, 8)}, trials=3, deals=100)
        print(result["parameters"])
    """
    optuna, game = import_extra("optuna", "optuna"), make_game(game, **rules)
    defaults = parameters_of(agent, game)
    ranges = choose_ranges(parameters, defaults)
    for end in ("low", "high"):  # so that a range that the agent refuses is named at once
        ends = {name: getattr(span, end) for name, span in ranges.items()}
        player = make_agent(with_parameters(agent, ends), game)
    trials, seed = whole_number("trials", trials, 1), whole_number("seed", seed, 0, 2**31 - 1)
    validation_suite = _VALIDATION_SUITES[one_of("suite", suite, _VALIDATION_SUITES)]
    usual = HEURISTIC_DEALS if player.pace is Pace.PYTHON else agents_for(game).deals.report
    deals = _count_deals(game, validation_suite, deals, usual)
    test_deals = _count_deals(game, suite, test_deals, _TEST_DEALS_A_TRIAL_DEAL * deals)
    count_workers(workers)
    name = agent if isinstance(agent, str) else name_with_keywords(agent)
    opponents = make_opponents(against, game)
    setup: dict[str, Any] = {"game": game.preset, "options": game.options, "agent": name}
    setup |= {"keywords": sorted(ranges), "against": [each.name for each in opponents]}
    setup |= {"seed": seed, "suite": validation_suite, "deals": deals}
    play = functools.partial(evaluate, game, against=against, seed=seed, workers=workers)

    def score(values: Keywords) -> float:
        candidate = with_parameters(agent, values)
        result = play(candidate, deals, baseline=candidate, suite=validation_suite)
        return float(result["baseline"]["mean"])

    def identify(values: Keywords) -> list[str | None]:
        return [*map(fingerprint, [make_agent(with_parameters(agent, values), game), *opponents])]

    own = {name: defaults[name] for name in ranges}
    with claim_path(out, game, resume) as path:
        kept = TrialFile(path, setup, resume)
        _check_scores_hold(kept, [name, *setup["against"]], identify, score)
        while len(kept.trials) < trials:
            is_own_turn = not kept.trials and _is_within(own, ranges)
            values = own if is_own_turn else _propose(optuna, kept.trials, ranges, seed)
            validation = _run_trial(score, values, kept)
            leads = not kept.trials or validation > kept.leader.validation
            kept.add(Trial(values, validation, identify(values) if leads else []))
            if progress:
                progress(len(kept.trials), trials)

    winner = kept.leader
    rivals = {"tuned": with_parameters(agent, winner.parameters), "untuned": agent}
    rivals[baseline_name(game)] = baseline_name(game)
    has_defaults, gains = REQUIRED not in own.values(), Moments()
    if agent == "tips" or not has_defaults:
        del rivals["untuned"]

    def add_gains(payoffs: Array) -> None:
        gains.add(payoffs[0] - payoffs[1])

    tested = play(rivals, test_deals, suite=suite, on_payoffs=add_gains)
    gain = statistics.measure_of(game).difference(gains, statistics.CONFIDENCE)
    tuned = rivals["tuned"]
    return Tuning(
        **tested,
        agent=tuned if isinstance(tuned, str) else name_with_keywords(tuned),
        parameters=winner.parameters,
        ranges={name: [span.low, span.high] for name, span in ranges.items()},
        gain=statistics.as_difference(gain) if has_defaults else None,
        validation_deals=deals,
        trials=[{"parameters": t.parameters, "validation": t.validation} for t in kept.trials],
        out=str(kept.path),
    )


def _count_deals(game: Game, suite: str, given: int | None, usual: int) -> int:
    if given is None:  # a winnable suite may be shorter
        given = min(usual, len(game.winnable_deals("test"))) if "winnable" in suite else usual
    return len(suite_deals(game, suite, given))


def _check_scores_hold(
    kept: TrialFile,
    names: list[str],
    identify: Callable[[Keywords], list[str | None]],
    score: Callable[[Keywords], float],
) -> None:
    """A file from before fingerprints has only its scores to be known by."""
    work = f"the search in {kept.path}"
    for trial in filter(lambda trial: trial.fingerprints, kept.trials):
        for each in zip(names, trial.fingerprints, identify(trial.parameters), strict=False):
            require_same(work, *each)
    if kept.trials and not kept.leader.fingerprints:
        then, now = kept.leader.validation, score(kept.leader.parameters)
        require_same(work, "the best trial's score", f"{then:.9f}", f"{now:.9f}")


def _is_within(values: Keywords, ranges: Mapping[str, Range]) -> bool:
    return all(span.holds(values[name]) for name, span in ranges.items())


def _propose(optuna: Any, done: list[Trial], ranges: Mapping[str, Range], seed: int) -> Keywords:
    """From a study made afresh, so that a resumed search goes just as an unbroken one."""
    kinds = optuna.distributions
    distributions = {
        name: (kinds.IntDistribution if span.is_whole else kinds.FloatDistribution)(
            span.low, span.high, log=span.is_log
        )
        for name, span in ranges.items()
    }
    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.WARNING)  # or each new study is announced
    sampler = optuna.samplers.TPESampler(seed=(seed * 7919 + len(done)) % 2**32)
    study = optuna.create_study(direction="maximize", sampler=sampler)
    optuna.logging.set_verbosity(verbosity)
    for trial in done:
        if _is_within(trial.parameters, ranges):  # a resumed search may have other ranges
            values = {"params": trial.parameters, "value": trial.validation}
            study.add_trial(optuna.trial.create_trial(distributions=distributions, **values))
    proposed = study.ask(distributions).params
    return {name: span.tidy(proposed[name]) for name, span in ranges.items()}


def _run_trial(score: Callable[[Keywords], float], values: Keywords, kept: TrialFile) -> float:
    for trial in kept.trials:
        if trial.parameters == values:
            return trial.validation
    lead = f"in trial {len(kept.trials) + 1}, with {spell_keywords(values)} ({kept.how_to_go_on()})"
    try:
        return score(values)
    except AgentFailure as failure:
        raise AgentFailure(f"{lead}, {failure}") from failure.__cause__
    except UserError as error:
        raise UserError(f"{lead}, {error}") from error
    except KeyboardInterrupt as interrupt:
        raise KeyboardInterrupt(kept.how_to_go_on()) from interrupt
