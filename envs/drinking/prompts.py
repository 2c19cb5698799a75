"""What people at the table are asked, told and shown."""

from pyragym.envs.core.prompts import Prompts, Secret
from pyragym.envs.core.wording import Names
from pyragym.envs.drinking import typed_moves
from pyragym.envs.drinking.scene import cards_in_a_row
from pyragym.envs.drinking.state import CONTINUE, CONTINUING, DrinkingState
from pyragym.envs.drinking.tabletop import tabletop
from pyragym.envs.drinking.text import Narrator, describe_action
from pyragym.kit import card_name


def _automatic_action(view: DrinkingState) -> int | None:
    return CONTINUE if view.phase == CONTINUING else None


def _own_hand(state: DrinkingState, seat: int) -> Secret | None:
    if state.quick:  # the game finds the matches, so nobody needs to remember a hand
        return None
    cards = [(card, False) for card in state.pictures[seat, : state.hand]]
    return Secret(seat, "your hand", cards_in_a_row(cards))


def _replaced_card(before: DrinkingState, action: int, after: DrinkingState) -> Secret | None:
    if after.reserve == before.reserve:
        return None
    seat, slot = int(before.seat), describe_action(before, action)[2] or 0
    scene = cards_in_a_row([(after.pictures[seat, slot], False)], slot)
    shown = card_name(after.shown[before.flip, seat, before.claim])
    return Secret(seat, "your new card", scene, f"You showed {shown}.")


def _news(view: DrinkingState, names: Names, since: DrinkingState) -> list[str]:
    lines = Narrator(view, names).news(int(since.flip) if since.moves else 0)
    return lines[:-1] if view.legal else lines  # the question says who is next


PROMPTS = Prompts(
    automatic_action=_automatic_action,
    question=typed_moves.prompt,
    read_answer=typed_moves.read_actions,
    tell_probabilities=typed_moves.tell_chances,
    first_secret=_own_hand,
    secret_after=_replaced_card,
    news=_news,
    tabletop=tabletop,
)
