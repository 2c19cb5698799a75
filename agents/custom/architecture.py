"""Reading which network is meant: a built-in one, or someone's own torch module."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from pyragym.agents.core.keywords import name_with_keywords
from pyragym.agents.custom.user_code import existing_file, load_function
from pyragym.agents.neural.network import BUILT_IN, Architecture
from pyragym.agents.spec import Kind, parse_function
from pyragym.envs.errors import UserError, unknown

SOURCE_FILE = "network.py"  # in a run folder: a copy of the file that made its module


def is_own_network(name: str) -> bool:
    return name not in BUILT_IN


def read_architecture(network: Any) -> Architecture:
    if isinstance(network, Architecture):
        return network
    if callable(network):
        return Architecture(f"the function {name_with_keywords(network)}", factory=network)
    if network in BUILT_IN:
        return Architecture(network)
    if not (isinstance(network, str) and network.startswith("py:")):
        raise unknown("network", network, [*BUILT_IN, "py:FILE.py:NAME"])
    spec = parse_function(network, Kind.HEURISTIC)
    source = existing_file(spec.file).read_bytes()
    return Architecture(network, factory=load_function(spec), source=source)


def without_file(name: str) -> str:
    """What stays the same about a network's name when its file moves."""
    return name.partition(".py:")[2] or name


def stored_architecture(name: str, folder: Path) -> Architecture:
    """Runs the code that a run folder keeps."""
    if not name.startswith("py:"):
        raise UserError(
            f"{folder} has weights for {name}, whose code it does not hold; they are that module's "
            "state_dict, which safetensors.torch.load_file reads"
        )
    original = Path(parse_function(name, Kind.HEURISTIC).file).expanduser().resolve()
    if str(original.parent) not in sys.path:
        sys.path.append(str(original.parent))  # it may import the files that were beside it
    return replace(read_architecture(f"py:{folder / SOURCE_FILE}:{without_file(name)}"), name=name)
