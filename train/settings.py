"""The settings of a PPO run, with defaults tuned on validation deals for each game."""

from dataclasses import dataclass, replace

from pyragym.envs.drinking.options import SMALL
from pyragym.envs.games import Game

# In a pool: the policy as it is now, and as it was at some earlier time.
LATEST, SNAPSHOT = "latest", "snapshot"


@dataclass(frozen=True)
class Settings:
    minutes: float = 2.0  # the budget when none is given
    hidden: tuple[int, ...] = (64, 32)
    envs: int = 1024
    rollout_steps: int = 16  # for each env, between updates
    batch_size: int = 1024
    epochs: int = 1  # new games cost less than a second pass over old ones
    gamma: float = 1.0
    gae_lambda: float = 0.7
    learning_rate: float = 3e-3  # falls in a line to zero
    entropy: float = 0.01  # falls in a line to `final_entropy`
    final_entropy: float = 0.0
    value_weight: float = 5.0
    consolation: float = 0.0  # the most that a near miss in a solitaire pays; gone by half-way
    pool: tuple[str, ...] = ()  # self-play draws each opponent evenly from these
    validations: int = 6
    validation_deals: int = 20_000


_TRIPEAKS = Settings()
_PYRAMID = Settings(minutes=10.0, consolation=0.3, validations=4, validation_deals=100_000)
_BLUFF = Settings(
    minutes=5.0,
    envs=2048,
    rollout_steps=8,
    # What a seat is dealt later swamps the effect of a move, so the critic looks little ahead.
    gamma=0.9,
    gae_lambda=0.5,
    entropy=0.05,
    final_entropy=0.02,
    value_weight=0.02,
    pool=(LATEST, LATEST, SNAPSHOT, "tips", "mixed", "odds"),
    validations=4,
    validation_deals=4000,
)
_QUICK = replace(
    _BLUFF,
    minutes=2.0,
    gamma=1.0,
    gae_lambda=0.8,
    entropy=0.01,
    final_entropy=0.0,
    value_weight=1.0,
    pool=(LATEST, SNAPSHOT, "tips", "spread", "pile-on", "retaliate"),
)
# An equilibrium answers itself, not the scripted players, and needs entropy to stay mixed.
_SMALL = replace(
    _BLUFF,
    minutes=3.0,
    rollout_steps=4,
    gamma=1.0,
    gae_lambda=0.8,
    entropy=0.2,
    final_entropy=0.05,
    value_weight=0.1,
    pool=(LATEST,),
    validations=20,
)


def default_settings(game: Game, self_play: bool = True) -> Settings:
    if game.is_solitaire:
        return _PYRAMID if game.family.name == "pyramid" else _TRIPEAKS
    if game.options["mode"] == "quick":
        settings = _QUICK
    else:
        settings = _SMALL if game.preset == SMALL else _BLUFF
    if self_play:
        return settings
    # Against fixed opponents nothing is gained by staying unpredictable.
    return replace(settings, minutes=2.0, entropy=0.02, final_entropy=0.0, pool=())
