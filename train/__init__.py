"""Training runs, sweeps and their reports. Each name loads on first use, as torch loads slowly."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
