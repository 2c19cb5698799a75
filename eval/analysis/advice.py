"""The legal moves of a position, ranked by the fair chance of winning after each."""

import functools
from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np

from pyragym.agents.families import agents_for, tips_agent
from pyragym.agents.planning.solver import solve_state
from pyragym.envs.compiled.jit import Array, States
from pyragym.envs.compiled.streams import keys_from_seed, random_bits
from pyragym.envs.core.cards import KING
from pyragym.envs.engine.policy import action_chances, name_of
from pyragym.envs.errors import whole_number
from pyragym.envs.files import printable
from pyragym.envs.games import PRESETS, GameLike, make_game
from pyragym.envs.notation.position_text import read_position
from pyragym.envs.solitaire.position import Position
from pyragym.eval import statistics
from pyragym.eval.analysis.playouts import after, fair_player, wins_after
from pyragym.eval.matches.evaluation import count_workers
from pyragym.eval.matches.table import align
from pyragym.eval.results import AdviceJson, MoveRow, Result
from pyragym.eval.statistics import Estimate, Moments
from pyragym.eval.workers import map_in_order

SAMPLES = 5000
SAMPLES_WITH_REDEALS = 400  # there each game is solved once its stock has been seen
MOST_SAMPLES = 1_000_000


class Advice(Result[AdviceJson]):
    """The JSON of `pyragym advise`, which prints as its table."""

    def __str__(self) -> str:
        advice = self.typed
        preset, options = advice["game"], advice["options"]
        heading = f"Rules assumed: {printable(PRESETS[preset].title(preset, options, options))}"
        return "\n\n".join([heading, advice["position"], self.ranking()])

    def ranking(self) -> str:
        advice = self.typed
        if not advice["moves"]:
            return "The game is won." if advice["won"] else "No move is legal: the game is lost."
        rows = [["", "move", "win %", "interval", "behind the first", ""]]
        for number, move in enumerate(advice["moves"], 1):
            behind = f"{-move['difference'] * 100:z.1f}"
            if move["within_noise"]:
                behind += " (within noise)"
            interval = "exact" if advice["exact"] else f"{move['low']:.1%} to {move['high']:.1%}"
            cells = [
                f"{move['chance'] * 100:.1f}",
                interval.replace("%", ""),
                behind if number > 1 else "",
            ]
            rows.append([f"#{number}", move["move"], *cells, "<- tips" if move["tips"] else ""])
        tips = " or ".join(move["move"] for move in advice["moves"] if move["tips"])
        notes = [f"The tips would {tips.replace('king ', 'remove ')}."]
        if not advice["exact"]:
            notes.append(
                f"Each move was played out by {advice['player']} on the same "
                f"{advice['samples']:,} deals of the unknown cards; "
                f"{advice['confidence']:.0%} intervals."
            )
        if advice["forgotten"]:
            notes.append(
                f"{advice['forgotten']} cards that you have seen are not named. The figures are "
                "for a player who remembers them, so they may be high."
            )
        if advice["foreseen"]:
            notes.append(
                f"The {advice['foreseen']} face-down cards that you named lie there in every deal. "
                f"After this move {advice['player']} does not use them, so the figures may be low."
            )
        return "\n".join([align(rows, left_columns=2), "", *notes])


def advise(
    game: GameLike,
    position: str | Position,
    *,
    samples: int | None = None,
    seed: int = 0,
    workers: int | None = None,
    rules: Mapping[str, Any] | None = None,
) -> Advice:
    """Rank the moves of a solitaire that is being played elsewhere.

    Every move is played out on the same random deals of the unknown cards, by a player who cannot
    see them. Where no card is unknown, the solver gives the exact answer.

    Args:
        game: A preset's name, such as "tripeaks"; a level file; or a game from `make_game`.
        position: The position as text, as `pyragym advise` reads it.
        samples: How many deals of the unknown cards. The default suits the game.
        seed: Seeds those deals.
        workers: How many work at once; by default one a core. No result depends on it.
        rules: Options to change, such as {"wrap": True}.

    Returns:
        The JSON of `pyragym advise` as a dict, which prints as its table. The best move is first.

    Example:
        env = pyragym.make_env("tripeaks")
        env.reset(seed=0)
        print(pyragym.advise("tripeaks", env.unwrapped.describe(), samples=100))
    """
    game = make_game(game, **(rules or {}))
    game.require_solitaire("advice is for a solitaire")
    if not isinstance(position, Position):
        position = read_position(game, position)
    player = fair_player(game)
    if samples is None:
        samples = SAMPLES_WITH_REDEALS if agents_for(game).stock_comes_round(game) else SAMPLES
    samples, seed = whole_number("samples", samples, 1, MOST_SAMPLES), whole_number("seed", seed, 0)
    names, worlds = position.moves().names, position.sample_worlds(samples, seed)
    keys = random_bits(keys_from_seed(seed, 1), np.arange(samples))
    wins = _solve(position, worlds, list(names))
    is_exact = wins is not None
    if wins is None:
        threads = count_workers(workers, [player])
        play = functools.partial(wins_after, game, player, worlds, keys)
        wins = list(map_in_order(play, names, threads))
    liking = np.zeros(game.action_count)
    if names:  # over many worlds, since the tips count cards that may have gone unnamed
        liking = action_chances(tips_agent(game), game.views(worlds[:64]), keys[:64], game).mean(0)
    ranked = sorted(zip(names, wins, strict=True), key=lambda pair: -pair[1].sum())
    is_liked = liking > liking.max() - 1e-9
    advice = AdviceJson(
        game=game.preset,
        options=dict(game.options),
        position=str(position),
        won=bool(worlds[0].cards_left == 0),
        exact=is_exact,
        player="the solver" if is_exact else name_of(player),
        samples=samples,
        seed=seed,
        confidence=statistics.CONFIDENCE,
        forgotten=0 if is_exact else position.count_forgotten(),
        foreseen=0 if is_exact else len(position.foreseen),
        moves=[
            _move_row(names[action], action, own, ranked[0][1], is_exact, bool(is_liked[action]))
            for action, own in ranked
        ],
    )
    return Advice(advice)


def _solve(position: Position, worlds: States, actions: list[int]) -> list[Array] | None:
    """Whether each move wins, if no card in play is in doubt and the solver can tell."""
    in_play = [*position.layout, *position.waste, *position.stock]
    named = Counter(card.rank for card in position.cards if card)
    ranks_unnamed = sum(named[rank] < 4 for rank in range(1, KING + 1))
    if ranks_unnamed > 1 and any(position.cards[place] is None for place in in_play):
        return None
    game = position.game
    verdicts = [solve_state(game, after(game, worlds[:1], a)).solvable for a in actions]
    return None if None in verdicts else [np.array([verdict], float) for verdict in verdicts]


def _move_row(
    name: str, action: int, wins: Array, leader: Array, is_exact: bool, is_liked: bool
) -> MoveRow:
    own, gaps = Moments(), Moments()
    own.add(wins)
    gaps.add(wins - leader)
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
