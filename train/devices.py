"""Where torch learns: on which device, and with how many threads."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from pyragym.envs.errors import UserError, one_of

DEVICES = ("cpu", "cuda", "mps", "auto")


def choose_device(name: str, algo: str) -> str:
    one_of("device", name, DEVICES)
    if algo == "value":
        if name not in ("cpu", "auto"):
            raise UserError(f"value learning is compiled for the CPU, not {name}; use ppo there")
        return "cpu"
    if name == "cpu":
        return name
    at_hand = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    if name == "auto":
        return next((device for device, is_there in at_hand.items() if is_there), "cpu")
    if not at_hand[name]:
        raise UserError(
            f"torch {torch.__version__} finds no {name} device here; use cpu or auto, "
            f"or install a build of torch for {name}"
        )
    return name


@contextmanager
def torch_threads(count: int) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)
