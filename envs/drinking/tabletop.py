"""What people at a table are asked, told and shown. They turn each card themselves.

The rules turn cards until somebody has a decision, so they can be some flips ahead of the people.
"""

from dataclasses import replace

import numpy as np

from pyragym.envs.core.scene import face, printed_name
from pyragym.envs.core.table_game import (
    Choice,
    Event,
    Flip,
    Floor,
    Player,
    Prompts,
    Question,
    Secret,
    Showdown,
    Tabletop,
    Title,
    isolated,
)
from pyragym.envs.core.wording import Names
from pyragym.envs.drinking import history, payoffs, rules, text, typed_moves
from pyragym.envs.drinking.state import (
    CALL,
    CLAIMING,
    CONTINUE,
    CONTINUING,
    DRINK,
    FIRST_CLAIM,
    GIVING,
    OVER,
    PASS,
    RESPONDING,
    SHOWING,
    STATE,
    DrinkingState,
)
from pyragym.envs.drinking.text import Narrator, cards_in_a_row, describe_action
from pyragym.kit import CARD_HEIGHT, CARD_WIDTH, UNSEEN, Scene, bit_indices, card_name

_MEANINGS = {
    "pyramid_king": "gave the most",
    "heavy_hitter": "took the most",
    "best_liar": "had the most bluffs work",
    "eagle_eye": "won the most calls",
}


class _ScreenNarrator(Narrator):
    """A screen can show any sign, and no name can steer it as one could a terminal."""

    def __init__(self, view: DrinkingState, names: Names, tells_passes: bool) -> None:
        super().__init__(view, names, tells_passes)
        self.names = [*map(isolated, names)]

    def card(self, card: int) -> str:
        return printed_name(card)

    def rank(self, flip: int) -> str:
        return face(self.view.pyramid[flip])[0]

    def sips(self, sips: int, capped: bool = True) -> str:
        paid = payoffs.capped(self.view, sips) if capped else sips
        text = super().sips(paid, capped=False)
        return f"{sips} → capped at {text}" if paid < sips else text

    def event(self, turn: history.Turn) -> Event:
        event, is_proved = super().event(turn), turn.outcome == "proved"
        if turn.shown is None or turn.slot is None or turn.target is None:
            return event
        claimer, caller = self.names[turn.seat], self.names[turn.target]
        showdown = Showdown(
            is_proved,
            text.cards_in_a_row([(turn.shown, False)], turn.slot),
            f"{caller} called, and {claimer} showed {self.card(turn.shown)}.",
            self.penalty(*turn.penalties),
        )
        was_a_bluff = self.view.phase == OVER and turn.lacked and not is_proved
        return Event(event.text, "a bluff that was caught" if was_a_bluff else event.mark, showdown)

    def settled(self, flip: int, told: Flip) -> Flip:
        view = self.view
        has_claims = not (view.quick or rules.is_take_row(view, rules.row_of(view, flip)))
        remark = "Nobody claimed it." if has_claims else "Nobody has a match."
        return told if told.events else replace(told, remark=remark)


def tabletop(
    view: DrinkingState, whole: DrinkingState | None, seat: int, names: Names, turned: int | None
) -> Tabletop:
    """With `turned` at None, the game is being watched, and the screen keeps up with the rules."""
    next_flip = None
    if turned is not None and turned <= view.flip:
        view, next_flip = _before_flip(view, turned), turned
    narrator, rows = _ScreenNarrator(view, names, tells_passes=turned is None), int(view.rows)
    pyramid = Scene((rows + 1) * CARD_WIDTH, (rows + 1) * CARD_HEIGHT // 2, note_lines=0)
    text.add_pyramid(pyramid, view, whole)
    is_over, last = view.phase == OVER, int(view.flip)
    is_waiting = not is_over and next_flip is None
    # A watcher would never see how a flip ended, as its last move also turns the next card.
    first = 0 if is_over else max(last - (turned is None), 0)
    return Tabletop(
        pyramid=pyramid,
        turned=last + 1,
        players=[_player(view, whole, seat, owner, name) for owner, name in enumerate(names)],
        flips=[
            told if is_waiting and flip == last else narrator.settled(flip, told)
            for flip, told in enumerate(narrator.flips(first), first)
        ],
        has_secret_hands=not view.quick,
        next_flip=next_flip,
        mover=int(view.seat) if is_waiting else None,
        question=_question(view, narrator) if view.legal else None,
        floor=_floor(view, narrator) if view.legal and view.phase == CLAIMING else None,
        titles=_titles(view) if is_over else None,
    )


def _player(
    view: DrinkingState, whole: DrinkingState | None, seat: int, owner: int, name: str
) -> Player:
    hand = text.cards_in_a_row(text.hand_in_sight(view, whole, seat, owner))
    taken = "points" if view.points else "drank"
    return Player(name, hand, {"gave": int(view.given[owner]), taken: int(view.drunk[owner])})


def _before_flip(view: DrinkingState, flip: int) -> DrinkingState:
    """A copy that has no trace of this flip or any later one, in its pyramid or its tally."""
    earlier: DrinkingState = np.array([view], STATE)[0]
    earlier.pyramid[flip:] = UNSEEN
    earlier.flip, earlier.row = flip - 1, rules.row_of(view, flip)
    earlier.phase, earlier.legal = CLAIMING, 0
    for turn in history.turns(view, flip):
        for giver, drinker, due in turn.penalties:
            earlier.drunk[drinker] -= payoffs.capped(view, due)
            if giver is not None:
                earlier.given[giver] -= payoffs.capped(view, due)
    return earlier


def _question(view: DrinkingState, narrator: Narrator) -> Question:
    name, rank = narrator.names[view.seat], narrator.rank(view.flip)
    claimed = f"a second {rank}" if view.claim else f"the {rank}"
    texts = {
        CLAIMING: f"{name}, claim {claimed} against someone, or pass. You may bluff.",
        RESPONDING: f"{name}, {narrator.names[view.turn]} claims {claimed} against you.",
        SHOWING: f"{name}, you were called. Show your {rank} from memory.",
        GIVING: f"{name}, you hand out {narrator.sips(view.sips_left)}. To whom?",
    }
    choices = [_choice(view, narrator, action) for action in bit_indices(view.legal)]
    text = texts.get(view.phase, f"{name} had no decision to make.")
    return Question(int(view.seat), text, choices, max(int(view.sips_left), 1))


def _floor(view: DrinkingState, narrator: Narrator) -> Floor:
    rank, seats, questions = narrator.rank(view.flip), range(view.players), []
    for seat in seats[view.turn :]:
        claimed = f"a second {rank}" if view.claim and seat == view.turn else f"the {rank}"
        choices = [
            Choice(FIRST_CLAIM + (other - seat) % len(seats) - 1, f"claim against {name}", other)
            for other, name in enumerate(narrator.names)
            if other != seat
        ]
        text = f"{narrator.names[seat]} claims {claimed}. Against whom?"
        questions.append(Question(seat, text, choices))
    return Floor(f"Who claims the {rank}?", PASS, questions)


def _choice(view: DrinkingState, narrator: Narrator, action: int) -> Choice:
    _, target, slot = describe_action(view, action)
    name = typed_moves.tell_move(view, narrator.names, action)
    if action == DRINK:
        name += f" {narrator.sips(view.row)}"
    if action == CALL:
        name += f" for {narrator.sips(2 * payoffs.stake(view))}"
    return Choice(action, name, target, slot)


def _titles(view: DrinkingState) -> list[Title]:
    return [
        Title(history.TITLE_NAMES[key], _MEANINGS[key], seats)
        for key, seats in history.title_holders(view).items()
    ]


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
