"""One position of a replay, through the eyes of one seat or with every card in sight."""

import numpy as np

from pyragym.envs.core.prompts import Prompts
from pyragym.envs.drawing import scene_of
from pyragym.envs.errors import UserError, whole_number
from pyragym.envs.notation.replays import Replay
from pyragym.eval.results import Json
from pyragym.session.captions import name_move
from pyragym.web.boards import solitaire_json, with_signs


class Moment:
    def __init__(self, replay: Replay, move: int, seat: int, shows_hidden: bool) -> None:
        self.replay, self.move = replay, whole_number("the move", move, 0, len(replay.moves))
        self.seat = whole_number("the seat", seat, 0, replay.game.players - 1)
        self._shows_hidden, self._states = shows_hidden, replay.states()
        self._state = self._states[move]

    @property
    def mover(self) -> int | None:
        """Whose move it is, if the viewer may know what they know."""
        state = self._state[0]
        may_know = self._shows_hidden or state.seat == self.seat
        return int(state.seat) if state.legal and may_know else None

    def as_json(self) -> Json:
        prompts = self.replay.game.prompts
        frame = self._table(prompts) if prompts else self._solitaire()
        return frame | {"has_opinion": self.mover is not None, "is_over": not self._state[0].legal}

    def _solitaire(self) -> Json:
        replay, game, last_move = self.replay, self.replay.game, "the deal"
        if self.move:
            last_move = name_move(replay, self._states[self.move - 1], replay.moves[self.move - 1])
        scene = scene_of(game, self._state, 0, self._shows_hidden)
        moves = game.moves(game.views(self._state)[0])
        return {
            "solitaire": solitaire_json(replay, scene, moves),
            "last_move": with_signs(last_move),
        }

    def _table(self, prompts: Prompts) -> Json:
        # Only the mover's own view has the choices.
        viewer = self.seat if self.mover is None else self.mover
        view = self.replay.game.views(self._state, seats=np.array([viewer]))[0]
        whole = self._state[0] if self._shows_hidden else None
        if prompts.tabletop is None:
            raise UserError(f"{self.replay.game} has no table for a screen; use pyragym replay")
        tabletop = prompts.tabletop(view, whole, self.seat, self.replay.players, None)
        return {"table": tabletop}
