"""Every game is a plug-in, ours too. They are all loaded when any is first asked for."""

import threading
import warnings
from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

from pyragym.envs.core.family import Family
from pyragym.envs.errors import UserError
from pyragym.envs.ids import ENTRY_POINTS, register_env_id

_Value = TypeVar("_Value")
_UNLOADED, _LOADING = (
    list(ENTRY_POINTS),
    threading.RLock(),
)  # a game may look up another as it loads


class _Registry(Mapping[str, _Value]):
    def __init__(self) -> None:
        self.entries: dict[str, _Value] = {}

    def __getitem__(self, name: str) -> _Value:
        if name not in self.entries:
            _load_installed_games()
        return self.entries[name]

    def __iter__(self) -> Iterator[str]:
        _load_installed_games()
        return iter(self.entries)

    def __len__(self) -> int:
        _load_installed_games()
        return len(self.entries)


FAMILIES, PRESETS = _Registry[Family](), _Registry[Family]()
PLUG_INS = _Registry[Any]()  # by family, as it was registered: by itself, or in an `Agents`
_INSTALLED: set[str] = set()


def register_game(game: Any) -> None:
    """Add a game of your own, for this process. Only an installed game reaches other processes.

    Args:
        game: A `kit.Solitaire` or a `kit.TableGame`, by itself or in a `kit.Agents`. It replaces
            any game of the same name that was registered in this way.

    Returns:
        None. Every function now takes the game's presets, and `gym.make` takes its id.

    Example:
        import dataclasses

        golf = pyragym.make_game("golf").family
        pyragym.register_game(dataclasses.replace(golf, name="putt", presets={}))
    """
    _load_installed_games()
    _add(game)


def is_installed(family: Family) -> bool:
    """Whether another process can find this game too."""
    return family.name in _INSTALLED


def _add(game: Any, wanted_name: str | None = None) -> None:
    family = getattr(game, "family", game)
    if not isinstance(family, Family):
        raise UserError(f"expected a game that was made with pyragym.kit, not {game!r:.60}")
    if wanted_name not in (None, family.name):
        raise UserError(f"its entry point must have the game's own name, which is {family.name}")
    others = {name for name, owner in PRESETS.entries.items() if owner.name != family.name}
    if taken := others & set(family.presets) or _INSTALLED & {family.name}:
        raise UserError(f"there is already a game called {min(taken)}; choose another name")
    kept = {name: owner for name, owner in PRESETS.entries.items() if name in others}
    FAMILIES.entries[family.name], PLUG_INS.entries[family.name] = family, game
    PRESETS.entries = kept | dict.fromkeys(family.presets, family)
    register_env_id(family.name)


def _load_installed_games() -> None:
    with _LOADING:
        while _UNLOADED:
            point = _UNLOADED.pop(0)
            try:
                _add(point.load(), point.name)
                _INSTALLED.add(point.name)
            except BaseException as error:
                if point.dist is None or isinstance(
                    error, KeyboardInterrupt
                ):  # ours have no `dist`
                    _UNLOADED.insert(0, point)
                    raise
                # Someone's broken game must not stop the others.
                warnings.warn(f"the game {point.name} did not load: {error!r}", stacklevel=1)
