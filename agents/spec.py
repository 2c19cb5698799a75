"""Every way to spell an agent. No other file takes a name apart."""

import enum
import os
import re
from dataclasses import dataclass, field

from pyragym.agents.core.keywords import Keywords, read_keywords, spell_keywords
from pyragym.envs.errors import UserError

_FUNCTION = re.compile(r"(?P<file>.+?\.py):(?P<name>[^:/\\]+)(:(?P<keywords>.*))?", re.DOTALL)
# A model's name may hold a colon, as "qwen3:8b" does.
_MODEL = re.compile(r"(?P<name>[^=]+?)(:(?P<keywords>\w+=.*))?", re.DOTALL)
_WITH_STATISTICS = re.compile(r"(?P<file>.+\.zip):(?P<statistics>.+)", re.IGNORECASE)


class Kind(enum.Enum):
    """Each value is how the kind is written."""

    NAME = "a built-in agent's name, or else a run folder's"
    RUN = "a path object"
    TIPS = "tips:TIP,..."
    SEARCH = "search:NODES:guide=AGENT"
    TRUSTED_RUN = "py:RUN"
    HEURISTIC = "py:FILE.py:NAME"
    POLICY = "policy:FILE.py:NAME"
    SB3 = "sb3:FILE.zip"
    SERVED = "openai:MODEL"


@dataclass(frozen=True)
class AgentSpec:
    text: str  # as it was typed, which is also the agent's name
    kind: Kind
    file: str = ""
    # A function's or a model's name, a selection of the tips, a number of nodes, or statistics.
    argument: str | None = None
    keywords: Keywords = field(default_factory=dict)  # of a function, or the weights of tips
    guide: "AgentSpec | None" = None  # of a search

    @property
    def runs_code(self) -> bool:
        """Or calls a server. If so, only a user may choose it, and never a stored file."""
        if self.guide:
            return self.guide.runs_code
        return self.kind not in (Kind.NAME, Kind.RUN, Kind.TIPS, Kind.SEARCH)

    def with_keywords(self, changes: Keywords) -> str:
        """The name of the same tips or function, with other numbers."""
        keywords = spell_keywords(self.keywords | changes)
        if self.kind is Kind.TIPS:
            return f"tips:{','.join(filter(None, [self.argument, keywords]))}"
        return f"{self.text.partition(':')[0]}:{self.file}:{self.argument}:{keywords}"


def parse_agent(text: str) -> AgentSpec:
    prefix, colon, rest = text.partition(":")
    match prefix + colon:
        case "tips":
            return AgentSpec(text, Kind.TIPS)
        case "tips:":
            return _tips(text, rest)
        case "search:":
            return _search(text, rest)
        case "py:" if _holds_weights(rest):
            return AgentSpec(text, Kind.TRUSTED_RUN, rest)
        case "py:":
            return parse_function(text, Kind.HEURISTIC)
        case "policy:":
            return parse_function(text, Kind.POLICY)
        case "sb3:" if both := _WITH_STATISTICS.fullmatch(rest):
            return AgentSpec(text, Kind.SB3, both["file"], both["statistics"])
        case "sb3:":
            return AgentSpec(text, Kind.SB3, rest)
        case "openai:" if model := _MODEL.fullmatch(rest):
            keywords = read_keywords(model["keywords"]) if model["keywords"] else {}
            return AgentSpec(text, Kind.SERVED, argument=model["name"], keywords=keywords)
        case "openai:":
            raise UserError(f"write {Kind.SERVED.value} or openai:MODEL:NAME=VALUE, not {text!r}")
    return AgentSpec(text, Kind.NAME, text)


def parse_function(text: str, kind: Kind) -> AgentSpec:
    """A prefix, FILE.py:NAME, and any keywords. A network of someone's own is named so too."""
    match = _FUNCTION.fullmatch(text.partition(":")[2])
    if match is None:
        raise UserError(f"write {kind.value}, not {text!r}")
    keywords = {} if match["keywords"] is None else read_keywords(match["keywords"])
    return AgentSpec(text, kind, match["file"], match["name"], keywords)


def _holds_weights(text: str) -> bool:
    path = os.path.expanduser(text)  # noqa: PTH111 (Path's own raises on an unknown user)
    return os.path.isdir(path) or path.endswith(".safetensors")  # noqa: PTH112


def _search(text: str, rest: str) -> AgentSpec:
    """Either part may be left out. All that follows "guide=" names the guide."""
    nodes, marker, guide = f":{rest}".partition(":guide=")
    if not marker:
        return AgentSpec(text, Kind.SEARCH, text, rest)
    if not guide or guide.startswith("search:"):
        raise UserError(f"write {Kind.SEARCH.value} with an agent that is no search, not {text!r}")
    return AgentSpec(text, Kind.SEARCH, text, nodes[1:] or None, guide=parse_agent(guide))


def _tips(text: str, rest: str) -> AgentSpec:
    """Among the tips that it selects can stand weights, such as "spare.starts=4"."""
    items = re.split("[,:]", rest)
    weights = [item for item in items if "." in item.partition("=")[0]]
    selection = [item for item in items if item not in weights]
    return AgentSpec(
        text,
        Kind.TIPS,
        argument=",".join(selection) if selection else None,
        keywords=read_keywords(",".join(weights)) if weights else {},
    )
