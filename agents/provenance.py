"""Which agent made a result, and whether it is still the same one.

No hash of someone's code or weights can be complete, so an agent is known by what it does.
"""

import hashlib
import inspect
import site
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path
from typing import Any, NotRequired

import numpy as np
import safetensors.numpy
from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from pyragym.agents.core.agent import Agent, Pace
from pyragym.agents.core.answers import AgentFailure
from pyragym.agents.core.kernel_agent import random_agent
from pyragym.agents.core.keywords import unwrapped
from pyragym.agents.core.random_state import globals_seeded
from pyragym.agents.custom.batch_policy import BatchPolicy
from pyragym.agents.neural.players import NetworkAgent
from pyragym.agents.planning.search import SearchAgent
from pyragym.agents.seating import Seating, Turn, seat_keys
from pyragym.agents.text.agent import TextAgent
from pyragym.envs.compiled.streams import keys_from_seed
from pyragym.envs.errors import UserError
from pyragym.envs.files import hash_of_file
from pyragym.envs.games import Game
from pyragym.seeds import SUITES

VERSION = metadata.version("pyragym")

# Stored work holds fingerprints, so these games never change.
_GAMES = {Pace.BATCHED: 400, Pace.PYTHON: 104, Pace.SOLVER: 16}


class AgentRecord(TypedDict):
    """A built-in script has none of the three, as the package's version says all about it."""

    agent: str
    weights: str | None
    file: str | None
    fingerprint: NotRequired[str | None]


class Provenance(TypedDict):
    pyragym: str
    rules: dict[str, int]  # by preset
    agents: list[AgentRecord]


def provenance(games: Iterable[Game], agents: Iterable[Agent | AgentRecord] = ()) -> Provenance:
    records = (record_of(each) if isinstance(each, Agent) else each for each in agents)
    distinct = {tuple(record.values()): record for record in records}
    rules = {game.preset: game.family.rules_version for game in games}
    return Provenance(pyragym=VERSION, rules=rules, agents=list(distinct.values()))


def record_of(agent: Agent, label: str | None = None, known: str | None = None) -> AgentRecord:
    """Unless its fingerprint is `known`, that is taken only where it costs next to nothing."""
    name, weights = label or agent.name, None
    if isinstance(agent, SearchAgent):
        return record_of(agent.guide, name, known)
    if isinstance(agent, NetworkAgent):  # the same bytes as its best.safetensors
        weights = hashlib.sha256(safetensors.numpy.save(dict(agent.network.tensors))).hexdigest()
    if isinstance(agent, BatchPolicy | TextAgent):
        known = known or fingerprint(agent)
    file = hash_of_file(agent.source_file or _own_file(getattr(agent, "function", agent)))
    return AgentRecord(agent=name, weights=weights, file=file, fingerprint=known)


def fingerprint(agent: Agent) -> str | None:
    """A hash of its decisions in some fixed games, or a text agent's model. None if it has neither.

    An agent that plays those games in two ways, or fails in them, cannot be identified.
    """
    if isinstance(agent, TextAgent):
        settings = f"tips={agent.tips}, retries={agent.retries}"
        return agent.model_name and f"model {agent.model_name!r}, {settings}"
    try:
        first, second = _hash_of_decisions(agent), _hash_of_decisions(agent)
    except (AgentFailure, UserError):  # the work itself will say so, in a game that was asked for
        return None
    return f"decisions {first}" if first == second else None


def require_same(work: object, agent: str, then: str | None, now: str | None) -> None:
    """Refuse stored work, unless the agent's fingerprints show that it is the one that did it."""
    if None in (then, now):
        raise UserError(
            f"{work} cannot go on, as nothing shows that {agent} is unchanged; start afresh. An "
            "agent is known by its decisions if they repeat, and a text agent by its name"
        )
    if then != now:
        raise UserError(f"{work} cannot go on, as {agent} has changed; undo that, or start afresh")


def _hash_of_decisions(agent: Agent) -> str:
    """Of its actions, and not their probabilities, whose last digits differ between machines."""
    game, digest = agent.game, hashlib.sha256()
    rows, seats = np.arange(_GAMES[agent.pace] // game.players), np.arange(game.players)
    keys = seat_keys(keys_from_seed(0, len(rows)), game.players)

    def note(turn: Turn) -> None:
        digest.update(np.array(turn.actions, np.int64).tobytes())

    for seat in seats.tolist():  # `random` opponents lead it into every kind of turn
        deals = SUITES["validation"].start + seat * len(rows) + rows
        occupants = np.tile(seats != seat, (len(rows), 1)).astype(np.int64)
        seating = Seating(game, [agent, random_agent(game)], occupants, keys, seat, note)
        with globals_seeded(0):
            seating.play(game.deal(deals), deals, rows, np.zeros(keys.shape))
    return digest.hexdigest()


def _own_file(code: Any) -> Path | None:
    """Where a function or an object's class is written, unless that is in a library."""
    code = inspect.unwrap(unwrapped(code))
    code = code if inspect.isroutine(code) or inspect.isclass(code) else type(code)
    try:
        path = Path(inspect.getfile(code))
    except (TypeError, OSError):  # as for a class that was typed at a prompt
        return None
    libraries = [Path(__file__).parents[1], Path(site.__file__).parent]
    is_installed = {"site-packages", "dist-packages"} & set(path.parts)
    return None if is_installed or any(map(path.is_relative_to, libraries)) else path
