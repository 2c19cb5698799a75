"""The Gymnasium ids. They are not in each game's description, which would import Numba."""

import gymnasium

ENV_IDS: dict[str, str] = {}  # by the name of a game's family


def register_env_id(family: str, env_id: str) -> None:
    ENV_IDS[family] = env_id
    gymnasium.register(
        env_id,
        entry_point="pyragym.factories:gym_env",
        vector_entry_point="pyragym.factories:gym_vector_env",
        kwargs={"family": family},
    )


register_env_id("pyramid", "pyragym/Pyramid-v0")
register_env_id("tripeaks", "pyragym/TriPeaks-v0")
register_env_id("golf", "pyragym/Golf-v0")
register_env_id("black-hole", "pyragym/BlackHole-v0")
register_env_id("level", "pyragym/Level-v0")
register_env_id("drinking", "pyragym/PyramidDrinking-v0")
