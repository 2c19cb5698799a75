"""All that a game imports. The names are in kit.pyi, and each loads on first use."""

from typing import Any

import lazy_loader

_load, __dir__, __all__ = lazy_loader.attach_stub("pyragym", __file__)


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"pyragym.kit has no {name}")
    return globals().setdefault(name, _load(name))
