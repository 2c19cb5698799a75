"""What a reader is told at each turn. A prompt stands alone, so no conversation need be kept."""

import warnings
from dataclasses import dataclass

from pyragym.agents.families import tips_of, why_no_tips
from pyragym.envs.compiled.bits import bit_indices
from pyragym.envs.core.state import State
from pyragym.envs.core.wording import SEAT_NAMES
from pyragym.envs.errors import RulesNotice, UserError, true_or_false
from pyragym.envs.files import printable
from pyragym.envs.games import Game

_REQUEST = "Choose one of these moves. Write it once, as it stands here, in <answer></answer> tags."


def move_names(game: Game, view: State) -> dict[int, str]:
    name = game.family.wording.move or game.family.action_name
    return {action: name(view, action) for action in bit_indices(view.legal)}


@dataclass(frozen=True)
class Prompter:
    game: Game
    tips: bool
    only_in_sight: bool = False  # as in the observation "table"

    def __post_init__(self) -> None:
        if self.game.family.wording.in_sight is None and self.only_in_sight:
            raise UserError(f"{self.game} has no prompts for the observation 'table'")
        reason = why_no_tips(self.game)
        if true_or_false("tips", self.tips) and reason:
            warnings.warn(f"the prompt has no tips: {reason}", RulesNotice, stacklevel=4)
            object.__setattr__(self, "tips", False)

    def prompt(self, view: State, fault: UserError | None = None) -> str:
        """What never changes comes first, where a model's cache can reuse it.

        `fault` is what was wrong with the last reply, if the reader is being asked again.
        """
        wording, moves = self.game.family.wording, move_names(self.game, view).values()
        advice = tips_of(self.game).advice.values() if self.tips else ()
        rules = [*wording.rules(view, SEAT_NAMES), wording.legend]
        position = (self.only_in_sight and wording.in_sight) or wording.position
        position = position or self.game.family.describe
        sections = {
            "Rules": "\n".join(f"- {point}" for point in rules),
            "Tips": "\n".join(f"- {tip}" for tip in advice),
            "Position": position(view),
            "Legal moves": "\n".join(moves),
        }
        parts = [f"{heading}:\n{text}" for heading, text in sections.items() if text]
        if fault:
            reason = printable(str(fault)).encode("ascii", "backslashreplace").decode()
            parts.append(f"Your last reply was no legal move: {reason}.")
        return "\n\n".join([*parts, _REQUEST if moves else "The game is over."])
