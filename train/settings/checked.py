"""Dataclasses whose fields are checked against their types whenever one is made."""

import dataclasses
import functools
import typing
from typing import Annotated, Any

import numpy as np
from pydantic import TypeAdapter, ValidationError

from pyragym.envs.errors import UserError


def _as_python(value: Any) -> Any:
    """Strict types keep True from passing for 1, but NumPy's values and lists should pass."""
    value = value.tolist() if isinstance(value, np.generic | np.ndarray) else value
    return tuple(map(_as_python, value)) if isinstance(value, list | tuple) else value


@dataclasses.dataclass(frozen=True)
class Checked:
    """Each field is `Annotated` with a pydantic `Field`, whose description words its error."""

    def __post_init__(self) -> None:
        kind: type = type(self)
        for name, (adapter, description) in _adapters(kind).items():
            value = getattr(self, name)
            try:
                checked = adapter.validate_python(_as_python(value), strict=True)
            except ValidationError:
                raise UserError(f"{name} must be {description}, not {value!r:.60}") from None
            object.__setattr__(self, name, checked)


@functools.cache
def _adapters(kind: type) -> dict[str, tuple[TypeAdapter[Any], str]]:
    return {
        name: (TypeAdapter(hint), hint.__metadata__[0].description)
        for name, hint in _annotated(kind).items()
    }


def meanings(kind: type[Checked]) -> dict[str, str]:
    """What each field is for: the text that its `Annotated` ends with."""
    return {name: hint.__metadata__[-1] for name, hint in _annotated(kind).items()}


def _annotated(kind: type) -> dict[str, Any]:
    hints = typing.get_type_hints(kind, include_extras=True)
    return {name: hint for name, hint in hints.items() if typing.get_origin(hint) is Annotated}
