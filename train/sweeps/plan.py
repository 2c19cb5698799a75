"""Reading a sweep's TOML file."""

import dataclasses
import itertools
import re
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from pyragym.agents.built_in import named_agents
from pyragym.agents.core.family import LATEST, SNAPSHOT
from pyragym.agents.neural.network import Architecture
from pyragym.envs.errors import UserError, one_of, whole_number
from pyragym.envs.games import Game, make_game
from pyragym.eval.matches.deals import suite_deals
from pyragym.train.parts import make_parts
from pyragym.train.runs.config import Budget
from pyragym.train.settings.choosing import settings_for
from pyragym.train.settings.kinds import Settings, ValueSettings

MOST_BYTES = 2**20
MOST_RUNS = 100_000
_KEYS = (
    "games",
    "seeds",
    "steps",
    "minutes",
    "deals",
    "validation_deals",
    "out",
    "rules",
    "against",
    "settings",
    "grid",
)
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.=+-]{0,59}")


class Job(NamedTuple):
    """One training run."""

    game: Game
    setting: str  # its name
    algo: str
    settings: Settings | ValueSettings
    against: str | None
    seed: int
    steps: int | None
    minutes: float | None
    deals: int
    validation_deals: int
    network: Architecture
    named: tuple[str, ...] = ()  # the settings that the file gives; the others are defaults

    @property
    def folder(self) -> Path:
        return Path(self.game.label, self.setting, f"seed-{self.seed}")

    def describe(self) -> dict[str, Any]:
        """All that its result depends on."""
        game = {"game": self.game.preset, "options": self.game.options}
        learner = {"settings": dataclasses.asdict(self.settings), "network": self.network.name}
        return self._asdict() | game | learner


class Plan(NamedTuple):
    jobs: list[Job]
    out: str | None


def read_plan(text: str) -> Plan:
    try:
        content = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise UserError(f"it is no valid TOML: {error}") from None
    for key in content:
        one_of("key", key, _KEYS)
    names = content.get("games")
    names = [names] if isinstance(names, str) else names
    if not isinstance(names, list) or not names:
        raise UserError('list the games, as in games = ["tripeaks"]')
    games = [make_game(name, **_table(content, "rules")) for name in names]
    _refuse_repeats("games", [game.label.lower() for game in games])
    seeds, variants = _seeds(content.get("seeds", 5)), dict(_variants(content))
    if len(games) * len(variants) * len(seeds) > MOST_RUNS:
        raise UserError(f"that is over the limit of {MOST_RUNS:,} runs")
    if not isinstance(content.get("out", ""), str) or "\0" in content.get("out", ""):
        raise UserError("out must be the name of a folder, in quotes")
    jobs = []
    for game, (name, changes) in itertools.product(games, variants.items()):
        try:
            job = _job(game, name, content, dict(changes))
        except UserError as error:
            raise UserError(f"{game.label} with the setting {name!r}: {error}") from None
        jobs += [job._replace(seed=seed) for seed in seeds]
    return Plan(jobs, content.get("out"))


def _table(content: Mapping[str, Any], key: str) -> dict[str, Any]:
    table = content.get(key, {})
    if not isinstance(table, dict):
        raise UserError(f"{key} must be a table of its own, not {table!r:.60}")
    return table


def _refuse_repeats(key: str, values: list[Any]) -> None:
    if len(set(values)) < len(values):
        raise UserError(f"{key} has the same entry twice")


def _seeds(given: Any) -> list[int]:
    if not isinstance(given, list):
        return list(range(whole_number("seeds, if it is no list,", given, 1, MOST_RUNS)))
    seeds = [whole_number("a seed", seed, 0, 2**32 - 1) for seed in given]
    _refuse_repeats("seeds", seeds)
    if not seeds:
        raise UserError("seeds is empty; give a number of seeds, or a list of them")
    return seeds


def _variants(content: Mapping[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each named setting with each point of the grid."""
    grid, named, points = _table(content, "grid"), _table(content, "settings"), 1
    for key, values in grid.items():
        if not isinstance(values, list) or not values:
            raise UserError(f"grid.{key} must be a list of the values to try")
        points *= len(values)
    if points * max(len(named), 1) > MOST_RUNS:
        raise UserError(f"that is over the limit of {MOST_RUNS:,} runs")
    names = []
    for name, values in itertools.product(named or [""], itertools.product(*grid.values())):
        if named and not _NAME.fullmatch(name):
            raise UserError(f"{name!r:.60} names a folder, so use only letters, digits and _.=+-")
        point = dict(zip(grid, values, strict=True))
        parts = [name, *(f"{key}={_spell(value)}" for key, value in point.items())]
        names.append(re.sub(r"[^\w.=+,-]", "_", ",".join(filter(None, parts))) or "default")
        if len(names[-1].encode()) > 200:
            raise UserError("the grid has too many keys to name its folders; use [settings.NAME]")
        yield names[-1], _table(named, name) | point
    _refuse_repeats("settings or grid", [name.lower() for name in names])


def _spell(value: Any) -> str:
    return "x".join(map(str, value)) if isinstance(value, list) else str(value).lower()


def _job(game: Game, name: str, content: Mapping[str, Any], changes: dict[str, Any]) -> Job:
    game.require_installed("a sweep")
    algo, against = changes.pop("algo", None), content.get("against")
    if against is not None:
        one_of("opponent", against, named_agents(game))
    source = changes if "steps" in changes or "minutes" in changes else dict(content)
    steps, minutes = source.pop("steps", None), source.pop("minutes", None)
    parts = make_parts(game, changes.pop("network", None), against=against)
    settings = settings_for(game, parts, algo, changes=changes)
    budget = Budget(minutes, steps, settings.minutes)
    for opponent in settings.pool:
        one_of("opponent", opponent, [LATEST, SNAPSHOT, *named_agents(game)])
    deals, validation_deals = (
        len(suite_deals(game, suite, content.get(key)))
        for suite, key in (("test", "deals"), ("validation", "validation_deals"))
    )
    setup = game, name, settings.algo, settings, against, 0, budget.steps, budget.minutes
    return Job(*setup, deals, validation_deals, parts.architecture, tuple(changes))
