"""What a saved game and its moves are called."""

from pyragym.envs.compiled.bits import has_bit
from pyragym.envs.compiled.jit import States
from pyragym.envs.notation.replays import Replay


def title_of(replay: Replay) -> str:
    deal = f"deal {replay.deal}" if isinstance(replay.deal, int) else "a given deck"
    return f"{replay.game}, {deal}"


def result_of(replay: Replay) -> str:
    who, seat = replay.players[replay.seat], replay.seat
    result = f"{who}: unfinished"
    if replay.payoffs is not None:
        result = replay.game.family.tell_result(who, seat, replay.payoffs[seat])
    return f"{result} after {len(replay.moves)} moves"


def name_move(replay: Replay, state: States, action: int) -> str:
    view = replay.game.views(state)[0]
    if not has_bit(view.legal, action):
        return f"the illegal action {action}"
    return replay.game.family.tell_move(view, action, replay.players)
