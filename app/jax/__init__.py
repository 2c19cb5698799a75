"""The solitaires as pure JAX functions, with Pgx's interface."""

from typing import TYPE_CHECKING, Any

from pyragym.envs.errors import UserError, import_extra

if TYPE_CHECKING:
    from pyragym.envs.games import GameLike
    from pyragym.jax.env import SolitaireEnv

__all__ = ["make"]


def make(
    game: "GameLike", *, observation: str = "float", reward: str = "win", **options: Any
) -> "SolitaireEnv":
    """Make a Pgx env of Pyramid, TriPeaks, Golf, Black Hole or levels. It needs the extra `jax`.

    Args:
        game: A preset's name, such as "tripeaks"; a level file; or a game from `make_game`.
        observation: "float", "compact" or "table", as in the Gymnasium env.
        reward: "win" or "shaped", as in the Gymnasium env.
        options: Options of the rules.

    Returns:
        A `pgx.Env`. Its `step` needs a key, with which it draws the cards that turn up.

    Example:
        import jax

        env = pyragym.jax.make("pyramid", redeals=2)
        state = env.init(jax.random.key(0))
        state = env.step(state, state.legal_action_mask.argmax(), jax.random.key(1))
    """
    import_extra("pgx", "jax")
    # The games are declared beside their compiled rules, so these import Numba.
    from pyragym.envs import pyramid, updown
    from pyragym.envs.games import make_game
    from pyragym.jax.pyramid import Pyramid
    from pyragym.jax.updown import UpDown

    game = make_game(game, **options)
    if game.family is pyramid.FAMILY:
        return Pyramid(game, observation, reward)
    if game.family in (updown.TRIPEAKS, updown.GOLF, updown.BLACK_HOLE, updown.LEVEL):
        return UpDown(game, observation, reward)
    raise UserError(f"{game} is not in JAX; use pyramid, tripeaks, golf, black-hole or a level")
