"""The settings of a PPO run, with defaults tuned on validation deals for each game."""

from dataclasses import dataclass

from pyragym.envs.games import Game


@dataclass(frozen=True)
class Settings:
    minutes: float = 2.0  # the budget when none is given
    hidden: tuple[int, ...] = (64, 32)
    envs: int = 1024
    rollout_steps: int = 16  # for each env, between updates
    batch_size: int = 1024
    epochs: int = 1  # new games cost less than a second pass over old ones
    gae_lambda: float = 0.7
    learning_rate: float = 3e-3  # falls in a line to zero
    entropy: float = 0.01  # falls in a line to `final_entropy`
    final_entropy: float = 0.0
    value_weight: float = 5.0
    consolation: float = 0.0  # the most that a near miss pays; gone by half-way
    validations: int = 6
    validation_deals: int = 20_000


_DEFAULTS = {
    "tripeaks": Settings(),
    "pyramid": Settings(minutes=10.0, consolation=0.3, validations=4, validation_deals=100_000),
}


def default_settings(game: Game) -> Settings:
    return _DEFAULTS[game.family.name]
