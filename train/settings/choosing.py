"""From the game's defaults and what a user asked for to a run's settings, checked."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

from pyragym.agents.families import agents_for, encoding_for, move_features, number_of_tier
from pyragym.agents.neural.network import BUILT_IN, CARDS, CARDS_GRU, GRU, MLP, MOVE_SCORER, Network
from pyragym.envs.errors import UserError, one_of
from pyragym.envs.games import Game
from pyragym.eval.matches.deals import suite_deals
from pyragym.train.parts import Parts
from pyragym.train.settings.kinds import (
    KINDS,
    AnySettings,
    Settings,
    ValueSettings,
    change_settings,
)

_FINE_TUNING = 0.1  # of the usual learning rates, since those would undo what was learned
# A gradient goes back no further than its rollout, which should hold most of a game.
_RECURRENT: dict[str, Any] = {"envs": 256, "rollout_steps": 64}
# At so high a rate, a rollout by the weights of one update ago teaches far less.
_CARDS: dict[str, Any] = {"hidden": (16, 16), "learning_rate": 0.01, "overlap": False}
_CARDS |= {"envs": 512, "rollout_steps": 16, "batch_size": 1024, "parallel_batches": 2}


def default_value_settings(game: Game) -> ValueSettings:
    return ValueSettings(**agents_for(game).training.value(game))


def default_settings(game: Game, self_play: bool = True, network: str = MOVE_SCORER) -> Settings:
    training = agents_for(game).training
    # At a table the opponents take most of the time, so overlapping gains less than it can cost.
    settings = Settings(**{"overlap": game.is_solitaire, **training.ppo(game)})
    if not self_play:
        settings = replace(settings, **training.response(game))
    if network != MOVE_SCORER:
        settings = replace(settings, **training.mlp(game))
    if network in (CARDS, CARDS_GRU):
        settings = replace(settings, **_CARDS | {**training.cards(game)})
    if network == CARDS_GRU:
        settings = replace(settings, batch_size=1024, parallel_batches=1)
    if network in (GRU, CARDS_GRU):
        settings = replace(settings, **_RECURRENT)
    if self_play or game.players == 1:
        return settings
    # Against fixed opponents nothing is gained by staying unpredictable.
    steady = replace(settings, final_entropy=0.0, averaging=0.0, magnet=0.0)
    # But without a larger bonus, a network of cards settles early on always passing.
    entropy = settings.entropy if network in (CARDS, CARDS_GRU) else 0.02
    return replace(steady, entropy=entropy, minutes=2.0, pool=(), keep="best")


def settings_for(
    game: Game,
    parts: Parts,
    algo: str | None = None,
    given: AnySettings | None = None,
    changes: Mapping[str, Any] | None = None,
) -> AnySettings:
    """The `given` settings, or else the defaults, with any `changes`."""
    if not isinstance(given, AnySettings | None):
        raise UserError(
            f"settings must be a Settings or a ValueSettings, not {given!r:.60}; "
            "a dict goes in changes"
        )
    algo, is_self_play = _choose_algorithm(game, parts, algo, given), _is_self_play(game, parts)
    settings = change_settings(given or _defaults(game, parts, algo), changes or {})
    if given is None and _is_own_and_recurrent(game, parts, settings):
        settings = change_settings(settings, {**_RECURRENT, **(changes or {})})
    _refuse_idle_changes(changes or {}, game, is_self_play, parts.architecture.name)
    _check_settings(settings, game)
    if parts.architecture.name == GRU and not settings.hidden:
        raise UserError(f"{GRU} needs at least one width in hidden")
    for name, value in _fixed_by(parts.start).items():
        if getattr(settings, name) != value:
            raise UserError(f"the weights to start from have {name} {value}, which cannot change")
    return settings


def _is_own_and_recurrent(game: Game, parts: Parts, settings: AnySettings) -> bool:
    """Only a module that has been made can tell, and making it takes the size of its input."""
    if not (parts.architecture.factory and isinstance(settings, Settings)):
        return False
    from pyragym.agents.neural.modules import blank_module  # imports torch

    module = blank_module(replace(parts.architecture, observation=settings.observation), game)
    return hasattr(module, "initial_state")


def _is_self_play(game: Game, parts: Parts) -> bool:
    return game.players > 1 and not parts.opponents


def _choose_algorithm(game: Game, parts: Parts, algo: str | None, given: AnySettings | None) -> str:
    if given is not None:
        if algo is not None and one_of("algorithm", algo, KINDS) != given.algo:
            raise UserError(
                f"these are the settings of a {given.algo} run, so its algorithm cannot be {algo}"
            )
        algo = given.algo
    elif algo is None and parts.start:
        algo = "value" if parts.start.gives_only_a_value else "ppo"
    elif algo is None:
        algo = "ppo" if parts.architecture.is_module else agents_for(game).training.algo
    if one_of("algorithm", algo, KINDS) == "value":
        if game.players > 1:
            raise UserError("value learning is for a solitaire, with no opponents; use ppo")
        if parts.architecture.is_module:
            raise UserError(f"value learning is for the network {MOVE_SCORER} alone; use ppo")
    if not (parts.architecture.is_module or agents_for(game).features):
        raise UserError(
            f"{game} has no move features, which the network {MOVE_SCORER} needs; use {MLP}"
        )
    return algo


def _defaults(game: Game, parts: Parts, algo: str) -> AnySettings:
    settings: AnySettings
    if algo == "value":
        settings = default_value_settings(game)
    else:
        settings = default_settings(game, not parts.opponents, parts.architecture.name)
    if parts.start is None:
        return settings
    usual = asdict(settings)
    rates = [name for name in ("learning_rate", "comparing_rate") if name in usual]
    gentler: dict[str, Any] = {name: float(f"{usual[name] * _FINE_TUNING:g}") for name in rates}
    if isinstance(settings, Settings):  # go on from where a run's schedules end
        gentler |= {"entropy": settings.final_entropy, "shaping": settings.final_shaping}
    return replace(settings, consolation=0.0, **gentler, **_fixed_by(parts.start))


def _fixed_by(start: Network | None) -> dict[str, Any]:
    if start is None:
        return {}
    own = start.architecture
    if own.features:
        return {"hidden": own.hidden, "encoding": number_of_tier(own.features)}
    return {"observation": own.observation} | ({} if own.factory else {"hidden": own.hidden})


def _refuse_idle_changes(
    changes: Mapping[str, Any], game: Game, is_self_play: bool, network: str
) -> None:
    """A setting that does nothing would let someone believe that they had tried it."""
    uses = [
        ("self-play", is_self_play, ("pool", "all_table_sizes")),
        ("a solitaire", game.is_solitaire, ("consolation", "shaping", "final_shaping")),
        (f"the network {MOVE_SCORER}", network == MOVE_SCORER, ("encoding",)),
        (f"a network other than {MOVE_SCORER}", network != MOVE_SCORER, ("observation",)),
        ("a built-in network", network in BUILT_IN, ("hidden",)),
    ]
    for user, is_used, names in uses:
        for name in names:
            if changes.get(name) and not is_used:
                raise UserError(f"only {user} takes the setting {name}")


def _check_settings(settings: AnySettings, game: Game) -> None:
    """What the settings alone cannot know."""
    newest = max(len(agents_for(game).features), 1)
    if settings.encoding > newest:
        raise UserError(
            f"encoding, in {game}, must be a whole number from 1 to {newest}, not "
            f"{settings.encoding}; pass `changes` in place of `settings` for the game's own default"
        )
    if isinstance(settings, Settings):
        encoding_for(game, settings.observation)
        if agents_for(game).features and move_features(game, settings.encoding).shorthand:
            raise UserError(f"encoding {settings.encoding} of {game} is for value learning alone")
    suite_deals(game, "validation", settings.validation_deals)
