"""Settings as `--set` takes them, and as `--help` and the manual list them."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from pyragym.agents.core.keywords import read_value
from pyragym.envs.errors import UserError, one_of
from pyragym.train.settings.kinds import AnySettings, Settings, ValueSettings


def read_changes(items: Iterable[str]) -> dict[str, Any]:
    """From what `--set` was given, each as KEY=VALUE. A list is written with commas."""
    defaults, changes = asdict(Settings()) | asdict(ValueSettings()), {}
    for item in items:
        name, equals, text = (part.strip() for part in item.partition("="))
        if not equals:
            raise UserError(f"write a setting as KEY=VALUE, not {item!r:.60}")
        name = one_of("setting", name.replace("-", "_"), defaults)
        if name in changes:
            raise UserError(f"the setting {name} is given twice")
        if isinstance(defaults[name], tuple):
            parts = (part.strip() for part in text.strip("[]()").split(","))
            changes[name] = tuple(read_value(name, part) for part in parts if part)
        else:
            changes[name] = read_value(name, text)
    return changes


def spell_setting(name: str, value: object) -> str:
    if isinstance(value, tuple):
        return f"{name}={','.join(map(str, value))}"
    return f"{name}={value:g}" if isinstance(value, float) else f"{name}={str(value).lower()}"


def describe_settings(kind: type[AnySettings]) -> list[tuple[str, str]]:
    """Each one with its default, and its meaning."""
    return [
        (spell_setting(name, default), kind.__annotations__[name].__metadata__[-1])
        for name, default in asdict(kind()).items()
    ]
