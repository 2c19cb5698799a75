"""How much work a solver may do before it gives up."""

from typing import NamedTuple

from pyragym.envs.errors import whole_number


class Limits(NamedTuple):
    nodes: int = 2_000_000_000
    memory_mb: int = 700

    def changed(self, nodes: int | None, memory_mb: int | None) -> "Limits":
        """To the numbers that a user gave, if any."""
        nodes = self.nodes if nodes is None else nodes
        memory_mb = self.memory_mb if memory_mb is None else memory_mb
        return Limits(
            whole_number("the node limit", nodes, 1, 2**62),
            whole_number("the memory limit in MB", memory_mb, 1),
        )


DEFAULT_LIMITS = Limits()
QUICK_LIMITS = Limits(nodes=5_000_000, memory_mb=128)  # a second or so, for one deal among many
FAIR_LIMITS = Limits(memory_mb=6000)  # only the memory that a deal needs is taken
