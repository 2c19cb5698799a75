"""Making an `Agent` from whatever a user gives for one."""

import os
from pathlib import Path
from typing import Any

from pyragym.agents.built_in import built_in_agent, guided_search, named_agents
from pyragym.agents.core.agent import Agent
from pyragym.agents.core.keywords import name_with_keywords
from pyragym.agents.custom.batch_policy import BatchPolicy
from pyragym.agents.custom.callables import (
    ActingObject,
    call_factory,
    can_act,
    is_factory,
    takes_observations,
)
from pyragym.agents.custom.heuristic import Heuristic
from pyragym.agents.custom.open_spiel import SpielPolicy, is_spiel_policy
from pyragym.agents.custom.saved_agents import saved_agent
from pyragym.agents.custom.user_code import load_function
from pyragym.agents.families import baseline_name
from pyragym.agents.planning.search import search_agent
from pyragym.agents.spec import AgentSpec, Kind, parse_agent
from pyragym.agents.text.agent import TextAgent
from pyragym.agents.text.served import served_agent
from pyragym.envs.errors import UserError, did_you_mean, did_you_mean_path
from pyragym.envs.games import Game, GameLike, make_game
from pyragym.envs.plug_ins import PRESETS

_OTHER_FORMS = (
    "a run folder, tips:TIP,..., py:FILE.py:NAME, policy:FILE.py:NAME, sb3:FILE.zip, openai:MODEL"
)


def as_list(agents: Any) -> list[Any]:
    return list(agents) if isinstance(agents, list | tuple) else [agents]


def make_agents(agents: Any, game: Game) -> list[Agent]:
    return [make_agent(agent, game) for agent in as_list(agents)]


def make_opponents(against: Any, game: Game) -> list[Agent]:
    """An agent for each other seat, from one for them all (by default `tips`) or one for each."""
    if game.players == 1 and against is None:
        return []
    game.require_table("opponents")
    if not isinstance(against, list | tuple):
        return [make_agent(baseline_name(game) if against is None else against, game)] * (
            game.players - 1
        )
    if len(against) != game.players - 1:
        raise UserError(
            f"{game} has {game.players} players, so it needs {game.players - 1} opponents, "
            f"not {len(against)}; give one for all the other seats, or one for each"
        )
    return make_agents(against, game)


def make_agent(agent: Any, game: GameLike, /, **rules: Any) -> Agent:
    """Make a player for a game.

    Args:
        agent: A name such as "tips" or "best"; a run folder; "py:FILE.py:NAME",
            "policy:FILE.py:NAME", "sb3:FILE.zip" or "openai:MODEL"; a heuristic of (view, rng) or
            a policy of (observations, masks), or a class of such; a factory of (game), which
            returns any of these; a Stable-Baselines3 model; an OpenSpiel policy; a subclass of
            `Agent`; or an object with `act(views, keys)`. The names of its parameters tell what a
            function is.
        game: A preset's name, such as "tripeaks"; a level file; or a game from `make_game`.
        rules: Options to change.

    Returns:
        An agent that `evaluate` takes, and that an env takes as an opponent. Its
        `chances(view)` gives the probability of each move.

    Example:
        careful = pyragym.make_agent("tips:uncover,no-rush", "tripeaks")
        print(pyragym.evaluate("tripeaks", careful, deals=100))
    """
    return as_agent(agent, make_game(game, **rules))


def as_agent(thing: Any, game: Game, name: str | None = None, is_policy: bool = False) -> Agent:
    """`name` is for a thing that has none. `is_policy` settles what an unclear function is."""
    if isinstance(thing, str):
        return _from_spec(parse_agent(thing), game)
    if isinstance(thing, os.PathLike):
        return _from_spec(AgentSpec(os.fspath(thing), Kind.RUN, os.fspath(thing)), game)
    if isinstance(thing, Agent):
        if not hasattr(thing, "game"):
            raise UserError(f"{type(thing).__name__} must call super().__init__(name, game)")
        thing.check_fit(game)
        return thing
    name = name or name_with_keywords(thing)
    if is_spiel_policy(thing):
        return SpielPolicy(thing, game, name)
    if can_act(thing):
        return ActingObject(thing, game)
    if hasattr(thing, "predict") and hasattr(thing, "observation_space"):
        from pyragym.agents.custom.sb3 import model_agent  # imports torch

        return model_agent(thing, game, name)
    if not callable(thing):
        raise UserError(
            f"{thing!r:.60} is no agent: give a name, a function of (view, rng) or of "
            "(observations, masks), an SB3 model, or an object with act(views, keys)"
        )
    if is_factory(thing, is_policy):
        return as_agent(call_factory(thing, name, game=game), game, name, is_policy=True)
    return (BatchPolicy if takes_observations(thing, is_policy) else Heuristic)(thing, game, name)


def search(
    guide: Any, game: GameLike, nodes: int | None = None, name: str | None = None, **rules: Any
) -> Agent:
    """Make the built-in search of a solitaire, with the values of a guide at its leaves.

    Args:
        guide: Anything that `make_agent` takes and that has values; a policy of
            (observations, masks) with a method `values(observations)`; or a scripted player such as
            "tips", whose values are found by playouts.
        game: A preset's name, such as "tripeaks"; a level file; or a game from `make_game`.
        nodes: How many moves the guide may judge for each choice. The default suits the game.
        name: What results call it.
        rules: Options to change, such as wrap=True.

    Returns:
        An agent, whose `values(view)` gives the chance of winning after each move.

    Example:
        quick = pyragym.agents.search("best", "tripeaks", nodes=50)
        print(pyragym.evaluate("tripeaks", quick, deals=20))
    """
    game = make_game(game, **rules)
    guide = as_agent(guide, game, is_policy=hasattr(guide, "values"))
    return search_agent(name or f"search guided by {guide.name}", game, guide, nodes)


def _from_spec(spec: AgentSpec, game: Game) -> Agent:
    path = Path(os.path.expanduser(spec.file))  # noqa: PTH111 (Path's own raises on an unknown user)
    agent: Agent
    match spec.kind:
        case Kind.HEURISTIC | Kind.POLICY:
            agent = as_agent(load_function(spec), game, spec.text, spec.kind is Kind.POLICY)
            agent.name = (isinstance(agent, TextAgent) and agent.model_name) or spec.text
        case Kind.SB3:
            from pyragym.agents.custom.sb3 import saved_model_agent  # imports torch

            agent = saved_model_agent(spec, game)
        case Kind.SERVED:
            return served_agent(spec, game)
        case Kind.SEARCH if spec.guide:
            guide = _from_spec(spec.guide, game)
            agent = guided_search(spec, game, guide)
            agent.can_be_copied = guide.can_be_copied
            return agent
        case Kind.TRUSTED_RUN:
            agent = saved_agent(spec.text, path, game, code=True)
        case Kind.RUN:
            agent = _from_path(spec.text, path, game)
        case _:
            agent = built_in_agent(spec, game) or _from_path(spec.text, path, game)
    if spec.kind in (Kind.HEURISTIC, Kind.POLICY, Kind.SB3):
        agent.source_file = path.resolve()
    # An object of someone's own may hold a generator, whose draws its copies would repeat.
    is_own_object = spec.kind in (Kind.HEURISTIC, Kind.POLICY) and type(agent) is not Heuristic
    agent.can_be_copied = agent.can_be_copied or not is_own_object
    return agent


def _from_path(text: str, path: Path, game: Game) -> Agent:
    if path.suffix == ".zip":
        raise UserError(f"loading a .zip runs the code in it; if you trust it, write sb3:{text}")
    if ".py:" in text or path.suffix == ".py":
        raise UserError(f"write py:FILE.py:NAME or policy:FILE.py:NAME, not {text!r}")
    if not (text and os.path.exists(path)):  # noqa: PTH110 (Path's own raises on a name too long)
        raise _unknown_agent(text, path, game)
    return saved_agent(text, path, game)


def _unknown_agent(text: str, path: Path, game: Game) -> UserError:
    named = list(named_agents(game))
    for preset in PRESETS:
        if text in named_agents(make_game(preset)):
            return UserError(
                f"{text} plays {preset}, not {game}; here choose from {', '.join(named)}"
            )
    runs = [run.parent for run in path.parent.glob("*/best.json")]
    hint = did_you_mean(text, named) or did_you_mean_path(path, runs)
    return UserError(
        f"unknown agent {text!r} for {game}{hint} (choices: {', '.join(named)}, {_OTHER_FORMS})"
    )
