"""Loading a function from someone's own file, named as FILE.py:NAME."""

import hashlib
import importlib.util
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cloudpickle

from pyragym.envs.engine.policy import AgentFailure
from pyragym.envs.errors import UserError, did_you_mean_path, unknown


def existing_file(name: str) -> Path:
    path = Path(name).expanduser()
    if path.is_file():
        return path
    siblings = [other for other in path.parent.glob("*") if other.suffix == path.suffix]
    raise UserError(f"there is no file {name!r}{did_you_mean_path(path, siblings)}")


def load_function(prefix: str, location: str) -> Callable[..., Any]:
    file, _, name = location.rpartition(":")
    if not file.endswith(".py") or not name:
        raise UserError(f"write {prefix}:FILE.py:NAME, not {f'{prefix}:{location}'!r}")
    path = existing_file(file).resolve()
    module_name = f"pyragym_user_{hashlib.sha256(bytes(path)).hexdigest()[:12]}"
    spec = importlib.util.spec_from_file_location(module_name, path)
    assert spec is not None and spec.loader is not None  # it is a .py file
    module = sys.modules[module_name] = importlib.util.module_from_spec(spec)
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # so that it can import the files beside it
    try:
        spec.loader.exec_module(module)
    except Exception as error:
        raise AgentFailure(f"{file} raised while it was being imported") from error
    cloudpickle.register_pickle_by_value(module)  # no worker could import it by this name
    functions: dict[str, Callable[..., Any]] = {
        key: value for key, value in vars(module).items() if callable(value)
    }
    if not functions:
        raise UserError(f"{file} defines no function")
    if name not in functions:
        raise unknown(f"function in {file}:", name, functions)
    return functions[name]
