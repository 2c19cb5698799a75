"""From the game's defaults and what a user asked for to a run's settings, checked."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

from pyragym.agents.families import agents_for
from pyragym.agents.neural.network import MLP, MOVE_SCORER, Network
from pyragym.envs.errors import UserError, one_of
from pyragym.envs.games import Game
from pyragym.eval.matches.deals import suite_deals
from pyragym.train.model import Model
from pyragym.train.settings.kinds import (
    KINDS,
    AnySettings,
    Settings,
    ValueSettings,
    change_settings,
)

_FINE_TUNING = 0.1  # of the usual learning rates, since those would undo what was learned


def default_value_settings(game: Game) -> ValueSettings:
    return ValueSettings(**agents_for(game).value_settings(game))


def default_settings(game: Game, self_play: bool = True, network: str = MOVE_SCORER) -> Settings:
    agents = agents_for(game)
    settings = Settings(**agents.ppo_settings(game))
    if network != MOVE_SCORER:
        settings = replace(settings, **agents.mlp_settings(game))
    if self_play or game.is_solitaire:
        return settings
    # Against fixed opponents nothing is gained by staying unpredictable.
    steady = replace(settings, entropy=0.02, final_entropy=0.0, averaging=0.0, keep="best")
    return replace(steady, minutes=2.0, pool=())


def settings_for(
    game: Game,
    algo: str | None,
    against: Any = None,
    given: AnySettings | None = None,
    changes: Mapping[str, Any] | None = None,
    model: Model = Model(),  # noqa: B008 (it is immutable)
) -> AnySettings:
    """The `given` settings, or else the defaults, with any `changes`."""
    if not isinstance(given, AnySettings | None):
        raise UserError(
            f"settings must be a Settings or a ValueSettings, not {given!r:.60}; "
            "a dict goes in changes"
        )
    start = model.init.network if model.init else None
    algo = _choose_algorithm(game, algo, against, given, model)
    settings = given or _defaults(game, algo, against, model.architecture.name, start)
    settings = change_settings(settings, changes or {})
    _refuse_idle_changes(changes or {}, game, against, model.architecture.name)
    _check_settings(settings, game, against)
    for name, value in _fixed_by(start).items():
        if asdict(settings)[name] != value:
            raise UserError(f"the weights to start from have {name} {value}, which cannot change")
    return settings


def _choose_algorithm(
    game: Game, algo: str | None, against: Any, given: AnySettings | None, model: Model
) -> str:
    if given is not None:
        own = "value" if isinstance(given, ValueSettings) else "ppo"
        if algo is not None and one_of("algorithm", algo, KINDS) != own:
            raise UserError(
                f"these are the settings of a {own} run, so its algorithm cannot be {algo}"
            )
        algo = own
    elif algo is None:
        algo = "value" if model.init and model.init.network.gives_only_a_value else "ppo"
    if one_of("algorithm", algo, KINDS) == "value":
        if not game.is_solitaire or against is not None:
            raise UserError("value learning is for a solitaire, with no opponents; use ppo")
        if model.architecture.is_module:
            raise UserError(f"value learning is for the network {MOVE_SCORER} alone; use ppo")
    if not (model.architecture.is_module or agents_for(game).features):
        raise UserError(f"{game} has no move features, which a network needs unless it is {MLP}")
    return algo


def _defaults(
    game: Game, algo: str, against: Any, network: str, start: Network | None
) -> AnySettings:
    settings: AnySettings
    if algo == "value":
        settings = default_value_settings(game)
    else:
        settings = default_settings(game, against is None, network)
    if start is None:
        return settings
    usual = asdict(settings)
    rates = [name for name in ("learning_rate", "comparing_rate") if name in usual]
    gentler: dict[str, Any] = {name: float(f"{usual[name] * _FINE_TUNING:g}") for name in rates}
    if isinstance(settings, Settings):  # go on from where a run's schedules end
        gentler |= {"entropy": settings.final_entropy, "shaping": settings.final_shaping}
    return replace(settings, consolation=0.0, **gentler, **_fixed_by(start))


def _fixed_by(start: Network | None) -> dict[str, Any]:
    if start is None:
        return {}
    own = start.architecture
    if own.features:
        return {"hidden": own.hidden, "encoding": own.features.version}
    return {"observation": own.observation} | ({} if own.factory else {"hidden": own.hidden})


def _refuse_idle_changes(
    changes: Mapping[str, Any], game: Game, against: Any, network: str
) -> None:
    """A setting that does nothing would let someone believe that they had tried it."""
    is_self_play = not game.is_solitaire and against is None
    uses = [
        ("self-play", is_self_play, ("pool", "all_table_sizes")),
        ("a solitaire", game.is_solitaire, ("consolation", "shaping", "final_shaping")),
        (f"the network {MOVE_SCORER}", network == MOVE_SCORER, ("encoding",)),
        (f"{MLP}, or a network of your own,", network != MOVE_SCORER, ("observation",)),
        ("a built-in network", network in (MOVE_SCORER, MLP), ("hidden",)),
    ]
    for user, is_used, names in uses:
        for name in names:
            if changes.get(name) and not is_used:
                raise UserError(f"only {user} takes the setting {name}")


def _check_settings(settings: AnySettings, game: Game, against: Any) -> None:
    """What the settings alone cannot know."""
    newest = max(len(agents_for(game).features), 1)
    if settings.encoding > newest:
        raise UserError(
            f"encoding, in {game}, must be a whole number from 1 to {newest}, not "
            f"{settings.encoding}; pass `changes` in place of `settings` for the game's own default"
        )
    suite_deals(game, "validation", settings.validation_deals)
    is_self_play = not game.is_solitaire and against is None
    if isinstance(settings, Settings) and is_self_play and not settings.pool:
        raise UserError(f"self-play needs a pool, such as {default_settings(game).pool}")
