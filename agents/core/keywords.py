"""Keywords after an agent's name, as in py:mine.py:search:depth=5,greedy=true."""

import ast
import functools
import inspect
import re
from collections.abc import Callable, Mapping
from typing import Any

from pyragym.envs.errors import UserError, unknown

Keywords = dict[str, Any]
REQUIRED = inspect.Parameter.empty  # in place of a default

_BETWEEN_KEYWORDS = re.compile(r"[:,](?=\s*[\w.-]+\s*=)")
_WORDS = {"true": True, "false": False, "none": None}


def read_keywords(text: str) -> Keywords:
    """A value is a Python literal if it can be, and otherwise text."""
    keywords: Keywords = {}
    for item in _BETWEEN_KEYWORDS.split(text):
        name, equals, value = (part.strip() for part in item.partition("="))
        if not (name and equals and value):
            raise UserError(f"write a keyword as NAME=VALUE, not {item!r:.60}")
        if name in keywords:
            raise UserError(f"the keyword {name} is given twice")
        keywords[name] = read_value(name, value)
    return keywords


def read_value(name: str, text: str) -> Any:
    if re.fullmatch(r"-?[0-9]+,[0-9]+", text):
        raise UserError(f"{name}={text} could be a number or a pair; write a point, or brackets")
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return _WORDS.get(text.lower(), text)


def spell_keywords(keywords: Mapping[str, Any]) -> str:
    return ",".join(f"{name}={value!r}" for name, value in keywords.items())


def unwrapped(function: Callable[..., Any]) -> Callable[..., Any]:
    return function.func if isinstance(function, functools.partial) else function


def name_with_keywords(function: Callable[..., Any]) -> str:
    name = getattr(unwrapped(function), "__name__", type(unwrapped(function)).__name__)
    keywords = function.keywords if isinstance(function, functools.partial) else {}
    return f"{name}:{spell_keywords(keywords)}"[:100] if keywords else name


def defaults_of(function: Callable[..., Any], passed: int) -> Keywords:
    """Its keywords, after the arguments that we pass ourselves. A class gets none of those."""
    parameters = list(signature_of(function).parameters.values())
    positional = [each for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD]
    ours = [] if inspect.isclass(unwrapped(function)) else positional[:passed]
    named = (inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY)
    return {
        each.name: each.default for each in parameters if each.kind in named and each not in ours
    }


def with_keywords(
    function: Callable[..., Any], keywords: Mapping[str, Any], passed: int
) -> Callable[..., Any]:
    parameters = signature_of(function).parameters.values()
    if not any(each.kind == each.VAR_KEYWORD for each in parameters):
        known, name = defaults_of(function, passed), name_with_keywords(function)
        for keyword in keywords:
            if not known:
                raise UserError(f"{name} takes no keyword, so not {keyword!r}")
            if keyword not in known:
                raise unknown(f"keyword of {name}:", keyword, known)
    return functools.partial(function, **keywords) if keywords else function


def signature_of(function: Callable[..., Any]) -> inspect.Signature:
    try:
        return inspect.signature(function)
    except (ValueError, TypeError):  # as for some that are written in C
        return inspect.signature(lambda *_arguments, **_keywords: None)
