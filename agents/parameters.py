"""The numbers of an agent that can be tuned, and the same agent with others."""

import functools
from typing import Any

from pyragym.agents.core.keywords import Keywords, defaults_of
from pyragym.agents.core.tips import select_tips
from pyragym.agents.custom.callables import can_act
from pyragym.agents.custom.user_code import PASSED_ARGUMENTS, load_function
from pyragym.agents.families import tips_of
from pyragym.agents.spec import Kind, parse_agent
from pyragym.envs.errors import UserError
from pyragym.envs.games import Game


def parameters_of(agent: Any, game: Game) -> Keywords:
    """Each one's present value, which may be no number, or `REQUIRED`."""
    if not isinstance(agent, str):
        if not callable(agent) or can_act(agent):
            raise _has_none(agent)
        return defaults_of(agent, PASSED_ARGUMENTS[Kind.HEURISTIC])
    spec = parse_agent(agent)
    if spec.kind in PASSED_ARGUMENTS:
        return defaults_of(load_function(spec), PASSED_ARGUMENTS[spec.kind])
    if spec.kind is not Kind.TIPS:
        raise _has_none(agent)
    tips = tips_of(game)
    followed, idle = select_tips(tips, spec.argument).followed, tips.idle_weights(game)
    return {
        name: float(spec.keywords.get(name, weight))
        for name, weight in tips.weights(game).items()
        if name.partition(".")[0] in followed and name not in idle
    }


def with_parameters(agent: Any, values: Keywords) -> Any:
    """A name stays a name, which any command then takes."""
    if not isinstance(agent, str):
        return functools.partial(agent, **values)
    return parse_agent(agent).with_keywords(values)


def _has_none(agent: Any) -> UserError:
    return UserError(
        f"{agent!r:.60} has no numbers to tune; give tips, py:FILE.py:NAME, policy:FILE.py:NAME, "
        "or a function or class with keywords"
    )
