"""Whether a policy that was made for one game may play another."""

import warnings

from pyragym.envs.core.options import Options
from pyragym.envs.errors import RulesNotice, UserError
from pyragym.envs.games import Game, make_game


def check_fit(
    name: str, preset: str, options: Options, game: Game, all_table_sizes: bool = False
) -> None:
    """Refuse a policy made for another game, and give notice of one made for other options."""
    original = make_game(preset)
    if original.family is not game.family:
        raise UserError(f"{name} was made for {original.preset}, not {game}; use {original.preset}")
    if all_table_sizes:
        options = {name: value for name, value in options.items() if name != "players"}
    if differences := game.family.differences(options, game.options):
        notice = f"{name} was trained with {', '.join(differences)}, and is now playing {game}"
        warnings.warn(notice, RulesNotice, stacklevel=2)
