"""Loading a function from someone's own file, named as FILE.py:NAME, with any keywords after."""

import hashlib
import importlib.util
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

import cloudpickle

from pyragym.agents.core.answers import FAILURES, AgentFailure
from pyragym.agents.core.keywords import with_keywords
from pyragym.agents.spec import AgentSpec, Kind
from pyragym.envs.errors import UserError, did_you_mean_path, unknown
from pyragym.envs.files import hash_of_file

PASSED_ARGUMENTS = {Kind.HEURISTIC: 2, Kind.POLICY: 0}  # a heuristic gets its view and generator
_FOLDERS: set[Path] = set()  # of the files that have been loaded
_KEPT_ALIVE: list[ModuleType] = []


def existing_file(name: str) -> Path:
    path = Path(name).expanduser()
    if path.is_file():
        return path
    siblings = [other for other in path.parent.glob("*") if other.suffix == path.suffix]
    raise UserError(f"there is no file {name!r}{did_you_mean_path(path, siblings)}")


def load_function(spec: AgentSpec) -> Callable[..., Any]:
    """It runs the file. The function, or other object, comes with the keywords after its name."""
    file, name = spec.file, str(spec.argument)
    path = existing_file(file).resolve()
    module_name = f"pyragym_user_{hashlib.sha256(bytes(path)).hexdigest()[:12]}"
    found = importlib.util.spec_from_file_location(module_name, path)
    assert found is not None and found.loader is not None  # it is a .py file
    module = sys.modules[module_name] = importlib.util.module_from_spec(found)
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # so that it can import the files beside it
    try:
        found.loader.exec_module(module)
    except FAILURES as error:
        raise AgentFailure(f"{file} raised while it was being imported") from error
    cloudpickle.register_pickle_by_value(module)  # no worker could import it by this name
    _refuse_twin_modules(path)
    functions = [key for key, value in vars(module).items() if callable(value)]
    if name not in vars(module):
        if not functions:
            raise UserError(f"{file} defines no function")
        raise unknown(f"function in {file}:", name, functions)
    if name not in functions:  # such as an OpenSpiel policy, which dies with the solver beside it
        _KEPT_ALIVE.append(module)
    return with_keywords(vars(module)[name], spec.keywords, PASSED_ARGUMENTS[spec.kind])


def _refuse_twin_modules(path: Path) -> None:
    """Python has one module of each name, so one agent could get a file from beside another."""
    _FOLDERS.add(path.parent)
    for sibling in set(path.parent.glob("*.py")) - {path}:
        loaded = Path(getattr(sys.modules.get(sibling.stem), "__file__", None) or sibling)
        if loaded.parent in _FOLDERS and hash_of_file(loaded) != hash_of_file(sibling):
            raise UserError(f"{path} would get {loaded} in place of {sibling}; rename one of them")
