"""Loading a function from someone's own file, named as FILE.py:NAME, with any keywords after."""

import hashlib
import importlib.util
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cloudpickle

from pyragym.agents.core.answers import FAILURES, AgentFailure
from pyragym.agents.core.keywords import Keywords, read_keywords, with_keywords
from pyragym.envs.errors import UserError, did_you_mean_path, unknown

PASSED_ARGUMENTS = {"py": 2, "policy": 0}  # a heuristic gets its view and its generator
_LOCATION = re.compile(r"(?P<file>.+?\.py):(?P<name>[^:/\\]+)(:(?P<keywords>.*))?", re.DOTALL)


def existing_file(name: str) -> Path:
    path = Path(name).expanduser()
    if path.is_file():
        return path
    siblings = [other for other in path.parent.glob("*") if other.suffix == path.suffix]
    raise UserError(f"there is no file {name!r}{did_you_mean_path(path, siblings)}")


def split_location(prefix: str, location: str) -> tuple[str, str, Keywords]:
    """The file, the name in it, and any keywords."""
    match = _LOCATION.fullmatch(location)
    if match is None:
        raise UserError(f"write {prefix}:FILE.py:NAME, not {f'{prefix}:{location}'!r}")
    keywords = {} if match["keywords"] is None else read_keywords(match["keywords"])
    return match["file"], match["name"], keywords


def load_function(prefix: str, location: str) -> Callable[..., Any]:
    file, name, keywords = split_location(prefix, location)
    path = existing_file(file).resolve()
    module_name = f"pyragym_user_{hashlib.sha256(bytes(path)).hexdigest()[:12]}"
    spec = importlib.util.spec_from_file_location(module_name, path)
    assert spec is not None and spec.loader is not None  # it is a .py file
    module = sys.modules[module_name] = importlib.util.module_from_spec(spec)
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # so that it can import the files beside it
    try:
        spec.loader.exec_module(module)
    except FAILURES as error:
        raise AgentFailure(f"{file} raised while it was being imported") from error
    cloudpickle.register_pickle_by_value(module)  # no worker could import it by this name
    functions: dict[str, Callable[..., Any]] = {
        key: value for key, value in vars(module).items() if callable(value)
    }
    if not functions:
        raise UserError(f"{file} defines no function")
    if name not in functions:
        raise unknown(f"function in {file}:", name, functions)
    return with_keywords(functions[name], keywords, PASSED_ARGUMENTS[prefix])
