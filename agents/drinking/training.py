"""The settings for self-play, tuned on validation deals."""

from typing import Any

from pyragym.agents.core.family import LATEST, SNAPSHOT, Changes
from pyragym.envs.drinking.options import SOLVED, is_quick
from pyragym.kit import Training

_PLAIN: dict[str, Any] = {
    "minutes": 5.0,
    "envs": 2048,
    "rollout_steps": 8,
    "gamma": 0.98,  # later cards swamp the effect of a move, though a reputation lasts
    "gae_lambda": 0.7,
    "entropy": 0.05,
    "final_entropy": 0.02,
    "value_weight": 0.01,
    "pool": (LATEST, LATEST, SNAPSHOT, "tips", "mixed", "odds"),
    "validations": 3,
    "validation_deals": 2000,
}
BLUFF = _PLAIN | {
    "entropy": 0.15,
    "final_entropy": 0.05,
    "pool": (*[LATEST] * 7, "tips", "mixed"),  # with more of tips, it learns to play wide open
    "averaging": 0.97,
    "keep": "last",  # the best against the scripted players tends to be the easiest to exploit
}
# With these features the critic foresees the later flips, so advantages can be short and quiet.
# They are not the default of self-play, where they lose at a table of tips.
FORESIGHT: dict[str, Any] = {"encoding": 2, "gamma": 1.0, "gae_lambda": 0.35, "value_weight": 0.15}
# An equilibrium answers itself, and not the scripted players. Self-play circles it, which the
# magnet damps. With less entropy, it forgets how to answer the moves that it has stopped making.
EQUILIBRIUM = FORESIGHT | {"pool": (LATEST,), "magnet": 0.3, "averaging": 0.98, "entropy": 0.12}
QUICK = _PLAIN | {
    "minutes": 2.0,
    "gamma": 1.0,
    "gae_lambda": 0.8,
    "entropy": 0.01,
    "final_entropy": 0.0,
    "value_weight": 1.0,
    "pool": (LATEST, SNAPSHOT, "tips", "spread", "pile-on", "retaliate"),
}
SMALL = {
    **BLUFF,
    **EQUILIBRIUM,
    "minutes": 3.0,
    "envs": 1024,
    "rollout_steps": 4,
    "gae_lambda": 0.8,
    "entropy": 0.2,
    "final_entropy": 0.06,
    "averaging": 0.99,
    "validations": 1,  # an exact one can take half a minute
}
# Changes to any of those, for a network that learns from the observation.
MLP: dict[str, Any] = {"minutes": 3.0, "encoding": 1, "hidden": (128, 64), "learning_rate": 2e-3}
# In bluff mode such a network learns too slowly to gain from so much play against itself.
BLUFF_MLP = _PLAIN | {"averaging": 0.0, "keep": "best"} | MLP
# With less entropy it settles on always passing, before it has learned to show the right card.
BLUFF_CARDS: dict[str, Any] = {"entropy": 0.6, "envs": 2048, "rollout_steps": 8}


def _by_game(small: Any, quick: Any, bluff: Any) -> Changes:
    return lambda game: (
        small if game.preset in SOLVED else quick if is_quick(game.options) else bluff
    )


TRAINING = Training(
    ppo=_by_game(SMALL, QUICK, BLUFF),
    response=_by_game({}, {}, FORESIGHT),
    mlp=_by_game(MLP, MLP, BLUFF_MLP),
    cards=_by_game({}, {}, BLUFF_CARDS),
)
