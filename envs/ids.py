"""Which games there are, and their Gymnasium ids. Listing them imports none, and so no Numba."""

import re
from importlib import metadata

import gymnasium

GROUP = "pyragym.games"
# By the name of its family: what a game's env is called, and where its description is.
_OUR_GAMES = {
    "pyramid": ("Pyramid", "pyragym.agents.pyramid:PYRAMID"),
    "tripeaks": ("TriPeaks", "pyragym.agents.updown:TRIPEAKS"),
    "golf": ("Golf", "pyragym.agents.updown:GOLF"),
    "black-hole": ("BlackHole", "pyragym.agents.updown:BLACK_HOLE"),
    "level": ("Level", "pyragym.agents.updown:LEVEL"),
    "klondike": ("Klondike", "pyragym.agents.klondike:KLONDIKE"),
    "drinking": ("PyramidDrinking", "pyragym.agents.drinking:DRINKING"),
}
ENTRY_POINTS = [
    *(metadata.EntryPoint(name, where, GROUP) for name, (_, where) in _OUR_GAMES.items()),
    *metadata.entry_points(group=GROUP),
]
ENV_IDS: dict[str, str] = {}  # by the name of a game's family


def register_env_id(family: str) -> None:
    """That of "black-hole" is "pyragym/BlackHole-v0"."""
    if family not in ENV_IDS:
        title = _OUR_GAMES[family][0] if family in _OUR_GAMES else family.title()
        ENV_IDS[family] = f"pyragym/{re.sub('[^A-Za-z0-9]', '', title)}-v0"
        gymnasium.register(
            ENV_IDS[family],
            entry_point="pyragym.factories:gym_env",
            vector_entry_point="pyragym.factories:gym_vector_env",
            kwargs={"family": family},
        )


for _entry_point in ENTRY_POINTS:
    register_env_id(_entry_point.name)
