"""Reinforcement-learning environments for Pyramid solitaire, TriPeaks and the drinking game.

Importing this package registers the Gymnasium ids. The names in __init__.pyi load on first use,
since Numba and torch take seconds to import.
"""

import lazy_loader

from pyragym.envs.ids import ENV_IDS as ENV_IDS

__version__ = "0.2.0"

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
# `from pyragym import *` must hide neither Python's `eval` nor JAX itself.
__all__.remove("eval")
__all__.remove("jax")
