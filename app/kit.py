"""All that a game imports. The names are in kit.pyi, and each loads on first use."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub("pyragym", __file__)
