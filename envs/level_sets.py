"""Games of many levels: random ones, and those that are held out from training."""

import random
import warnings
from pathlib import Path

from pyragym.envs.errors import UserError, whole_number
from pyragym.envs.files import naming_the_file, write_atomically
from pyragym.envs.games import Game, GameLike, as_preset, make_game
from pyragym.envs.updown import LEVEL
from pyragym.envs.updown.level_generator import FEWEST_CARDS, MOST_CARDS, random_level

_MOST_LEVELS = 10_000


def random_levels(
    count: int, seed: int = 0, *, most_cards: int = MOST_CARDS, out: str | Path | None = None
) -> Game:
    """Make a game of random levels, with 6 to 51 cards each.

    They vary in shape, in the cards that are face down, in the stock and in every option but
    `ace_starts`. Some can hardly be won.

    Args:
        count: How many. A larger count begins with the same levels as a smaller one.
        seed: The same seed gives the same levels, on any machine and in any release.
        most_cards: Keep to levels with at most so many cards in the layout.
        out: A new folder in which to write them as level files too, for the command line.

    Returns:
        The game, whose levels are named SEED-0000 and on.

    Example:
        levels = pyragym.random_levels(3, seed=1)
        print(pyragym.evaluate(levels, "best", deals=300))
    """
    rng = random.Random(whole_number("seed", seed, 0))
    most_cards = whole_number("most_cards", most_cards, FEWEST_CARDS, MOST_CARDS)
    count = whole_number("count", count, 1, _MOST_LEVELS)
    texts = [random_level(rng, most_cards) for _ in range(count)]
    names = [f"{seed}-{number:04}" for number in range(count)]
    if out is not None:
        folder = Path(out).expanduser()
        if folder.is_file() or any(folder.glob("*")):
            raise UserError(f"{out} already exists; give a new folder for the levels")
        with naming_the_file(folder):
            folder.mkdir(parents=True, exist_ok=True)
        for name, text in zip(names, texts, strict=True):
            write_atomically(folder / f"{name}.txt", text.encode())
    return make_game(texts, name=names)


def held_out(levels: GameLike, training: Game) -> Game:
    """Those of `levels` that are not also among the levels of `training`."""
    given = as_preset(make_game(levels), LEVEL.usual_preset)
    for game in (training, given):
        if game.family is not LEVEL:
            raise UserError(
                f"validation levels and the game that is trained on must be levels, not {game}; "
                "name a level file or a folder of them"
            )
    seen = {str(level.rules) for level in training.variants}
    unseen = [level.options for level in given.variants if str(level.rules) not in seen]
    if not unseen:
        raise UserError("every validation level is a training level too; give some others")
    if left_out := len(given.variants) - len(unseen):
        notice = f"{left_out} of the validation levels are training levels too, and are left out"
        warnings.warn(notice, stacklevel=4)
    return make_game(given.preset, {key: [each[key] for each in unseen] for key in unseen[0]})
