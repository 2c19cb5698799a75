"""The legal moves of a position, ranked by the fair chance of winning after each."""

from typing import Any

import numpy as np

from pyragym.agents.core.limits import PATIENT_LIMITS
from pyragym.agents.core.valuer import FirstInReach
from pyragym.agents.families import planning_for, tips_agent
from pyragym.agents.neural.shipped import best_agent
from pyragym.agents.planning.exact import Exact
from pyragym.agents.planning.informed import InformedPlayouts
from pyragym.agents.provenance import provenance
from pyragym.envs.compiled.jit import Array, States
from pyragym.envs.compiled.streams import keys_from_seed, random_bits
from pyragym.envs.errors import whole_number
from pyragym.envs.files import printable
from pyragym.envs.games import Game, GameLike, make_game
from pyragym.envs.notation.position_text import read_position
from pyragym.envs.plug_ins import PRESETS
from pyragym.envs.solitaire.position import Position
from pyragym.eval import statistics
from pyragym.eval.blocks import Block, Drawing, Table
from pyragym.eval.results import Json, Result
from pyragym.eval.statistics import Estimate, Moments
from pyragym.eval.workers import count_workers

SAMPLES = 5000
SLOW_SAMPLES = 400  # where each game is searched, or solved once its stock has been seen
MOST_SAMPLES = 1_000_000


class Advice(Result):
    """The JSON of `pyragym advise`, which prints as its table."""

    def blocks(self) -> list[Block]:
        preset, options = self["game"], self["options"]
        heading = f"Rules assumed: {printable(PRESETS[preset].title(preset, options, options))}"
        return [heading, Drawing(self["position"]), *self.ranking()]

    def ranking(self) -> list[Block]:
        if not self["moves"]:
            return ["The game is won." if self["won"] else "No move is legal: the game is lost."]
        rows = [["", "move", "win %", "interval", "behind the first", ""]]
        for number, move in enumerate(self["moves"], 1):
            behind = f"{-move['difference'] * 100:z.1f}"
            if move["within_noise"]:
                behind += " (within noise)"
            interval = "exact" if self["exact"] else f"{move['low']:.1%} to {move['high']:.1%}"
            cells = [
                f"{move['chance'] * 100:.1f}",
                interval.replace("%", ""),
                behind if number > 1 else "",
            ]
            rows.append([f"#{number}", move["move"], *cells, "<- tips" if move["tips"] else ""])
        tips = " or ".join(move["move"] for move in self["moves"] if move["tips"])
        notes = [f"The tips would {tips.replace('king ', 'remove ')}."]
        if self["exact"]:
            notes.append("The figures are exact, for the best play with what you know.")
        else:
            notes.append(
                f"Each move was played out by {self['player']} on the same "
                f"{self['samples']:,} deals of the unknown cards; "
                f"{self['confidence']:.0%} intervals."
            )
        return [Table(rows, left_columns=2), "\n".join(notes)]


def advise(
    game: GameLike,
    position: str | Position,
    *,
    samples: int | None = None,
    seed: int = 0,
    workers: int | None = None,
    **rules: Any,
) -> Advice:
    """Rank the moves of a solitaire that is being played elsewhere.

    A figure is the chance of a player who knows the cards that the position names, and no others.
    It is exact where few cards are unknown, or only the stock's order. Otherwise every move is
    played out on the same random deals of those cards.

    Args:
        game: A preset's name, such as "tripeaks"; a level file; or a game from `make_game`.
        position: The position as text, as `pyragym advise` reads it.
        samples: How many deals of the unknown cards. The default suits the game.
        seed: Seeds those deals.
        workers: How many work at once; by default one a core. No result depends on it.
        rules: Options to change, such as wrap=True.

    Returns:
        The JSON of `pyragym advise` as a dict, which prints as its table. The best move is first.

    Example:
        env = pyragym.make_env("tripeaks")
        env.reset(seed=0)
        print(pyragym.advise("tripeaks", env.unwrapped.describe(), samples=100))
    """
    game = make_game(game, **rules)
    game.require_solitaire("advice is for a solitaire")
    if not isinstance(position, Position):
        position = read_position(game, position)
    if samples is None:
        is_slow = position.foreseen or planning_for(game.family).comes_to_show_all(game)
        samples = SLOW_SAMPLES if is_slow else SAMPLES
    samples, seed = whole_number("samples", samples, 1, MOST_SAMPLES), whole_number("seed", seed, 0)
    names, worlds = position.moves().names, position.sample_worlds(samples, seed)
    best, (key,) = best_agent(game), keys_from_seed(seed, 1)
    playouts = InformedPlayouts(best, position, worlds, count_workers(workers))
    valuer = FirstInReach(Exact(best, PATIENT_LIMITS, position), playouts)
    found = valuer.appraise_one(position.view(), key)
    wins, is_exact = found.samples.T, found.is_exact
    liking = _liking_of_tips(game, worlds, random_bits(key, np.arange(samples)))
    ranked = sorted(names, key=lambda action: (-wins[action].mean().round(7), -liking[action]))
    is_liked = liking > liking.max() - 1e-9
    return Advice(
        game=game.preset,
        options=dict(game.options),
        position=str(position),
        won=bool(worlds[0].cards_left == 0),
        exact=is_exact,
        player=found.by,
        samples=samples,
        seed=seed,
        confidence=statistics.CONFIDENCE,
        forgotten=position.count_forgotten(),
        foreseen=len(position.foreseen),
        moves=[
            _move_row(names[a], a, wins[a], wins[ranked[0]], is_exact, bool(is_liked[a]))
            for a in ranked
        ],
        provenance=provenance([game], [] if is_exact else [best]),
    )


def _liking_of_tips(game: Game, worlds: States, keys: Array) -> Array:
    """For each action. It is a mean, since the tips count cards that may have gone unnamed."""
    views = game.views(worlds[:64])
    if not worlds[0].legal:
        return np.zeros(game.action_count)
    liking: Array = tips_agent(game).decide_afresh(views, keys[:64]).probabilities.mean(axis=0)
    return liking


def _move_row(
    name: str, action: int, wins: Array, leader: Array, is_exact: bool, is_liked: bool
) -> Json:
    own, gaps = Moments.of(wins), Moments.of(wins - leader)
    chance, gap = statistics.win_rate(own), statistics.win_rate_difference(gaps)
    if is_exact:
        chance, gap = Estimate(*[chance.mean] * 3), Estimate(*[gap.mean] * 3)
    return {
        "move": name,
        "action": action,
        "chance": chance.mean,
        "low": chance.low,
        "high": chance.high,
        "difference": gap.mean,
        "difference_low": gap.low,
        "difference_high": gap.high,
        "within_noise": not is_exact and gap.high >= 0,
        "tips": is_liked,
    }
