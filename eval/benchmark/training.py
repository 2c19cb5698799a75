"""What an agent's training took: its steps, and what it used beyond the observation and reward."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from pyragym.agents.core.agent import Agent
from pyragym.agents.neural.network import BUILT_IN, MOVE_SCORER
from pyragym.agents.neural.players import NetworkAgent
from pyragym.agents.planning.search import SearchAgent
from pyragym.agents.text.agent import TextAgent
from pyragym.envs.errors import UserError, one_of, whole_number
from pyragym.envs.games import Game, stored_game

NO_AID = "none"
AIDS = SIMULATOR, HIDDEN_CARDS, TEACHER, FEATURES, OTHER_GAMES = (
    "simulator",
    "hidden-cards",
    "teacher",
    "features",
    "other-games",
)
REFERENCE = "built-in"  # in place of any aid, for one of the package's own players
HOW_TO_STATE = f"give --steps, and --uses with {NO_AID} or each of {', '.join(AIDS)} that applies"


class Training(NamedTuple):
    """Each part is None if nobody has stated it."""

    steps: int | None = None
    uses: list[str] | None = None

    @property
    def is_stated(self) -> bool:
        return REFERENCE in (self.uses or ()) or None not in self

    @classmethod
    def of_all(cls, parts: Iterable["Training"]) -> "Training":
        """The most steps and every aid. What any part leaves unstated is unstated."""
        steps, uses = zip(*parts, strict=True)
        every_aid = None if None in uses else sorted({aid for each in uses for aid in each})
        return cls(None if None in steps else max(steps), every_aid)


def stated_training(steps: int | None, uses: str | Iterable[str] | None) -> Training:
    """From the arguments of `benchmark`."""
    steps = None if steps is None else whole_number("steps", steps, 0)
    if uses is None:
        return Training(steps)
    words = [uses] if isinstance(uses, str) else list(uses)
    aids = {one_of("aid", aid.strip(), (NO_AID, *AIDS)) for w in words for aid in str(w).split(",")}
    if NO_AID in aids and len(aids) > 1:
        raise UserError(f"an entry that uses {NO_AID} can use nothing else; drop one of the two")
    return Training(steps, sorted(aids - {NO_AID}))


def training_of(agent: Agent, game: Game, stated: Training) -> Training:
    """A statement can add to what the agent itself shows, but never take from it."""
    shown, evident = Training(), set[str]()
    if isinstance(agent, SearchAgent):
        agent, evident = agent.guide, {SIMULATOR}
    if isinstance(agent, TextAgent) and agent.tips:
        evident.add(TEACHER)
    if isinstance(agent, NetworkAgent) and agent.folder:
        shown, used = _read_run(agent.folder, game)
        evident |= used
    steps = [each.steps for each in (shown, stated) if each.steps is not None]
    is_known = shown.uses is not None or stated.uses is not None
    uses = sorted({*evident, *(stated.uses or ())}) if is_known else None
    return Training(max(steps, default=None), uses)


def _read_run(folder: Path, game: Game) -> tuple[Training, set[str]]:
    """What the run settles, and the aids that it certainly used."""
    try:
        config = json.loads((folder / "config.json").read_bytes())
        # The best weights may be earlier ones, but it took the whole run to know that.
        steps = int(json.loads((folder / "last.json").read_bytes())["training"]["steps"])
        settings, network = config["settings"], config.get("network", MOVE_SCORER)
        is_elsewhere = stored_game(config["game"], config["options"]).rules != game.rules
        aids = {
            FEATURES: MOVE_SCORER in (network, settings.get("observation")),
            SIMULATOR: config["algo"] == "value",
            TEACHER: settings.get("solver_teaches"),
            OTHER_GAMES: is_elsewhere or settings.get("all_table_sizes"),
        }
    except (OSError, ValueError, KeyError, TypeError):  # as for weights that have left their run
        return Training(), set()
    used = {aid for aid, is_used in aids.items() if is_used}
    if config.get("init"):  # nothing tells what its first weights took
        return Training(), used
    return Training(steps, [] if network in BUILT_IN else None), used
