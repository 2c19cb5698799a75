"""Torch modules and people's agents draw from the global generators, which belong to the caller."""

import random
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import numpy as np


@contextmanager
def globals_seeded(seed: int, device: str = "cpu") -> Iterator[None]:
    """Seed them for this block, and then put them back as they were. A GPU has one of its own."""
    with ExitStack() as stack:
        stack.callback(random.setstate, random.getstate())
        stack.callback(np.random.set_state, np.random.get_state())
        random.seed(seed)
        np.random.seed(seed)
        if torch := sys.modules.get("torch"):  # slow to import, so only where it is in use
            stack.callback(torch.set_rng_state, torch.get_rng_state())
            torch.default_generator.manual_seed(seed)
            if device != "cpu":
                gpu = getattr(torch, device)
                stack.callback(gpu.set_rng_state, gpu.get_rng_state())
                gpu.manual_seed(seed)
        yield
