"""A table as text from one seat, and laid out for drawing."""

from collections.abc import Sequence

from pyragym.envs.core.table_game import Event, Flip
from pyragym.envs.drinking import history, payoffs, rules
from pyragym.envs.drinking.state import (
    CONTINUE,
    DRINK,
    FIRST_CLAIM,
    FIRST_GIVE,
    FIRST_SHOW,
    OVER,
    PASS,
    PHASES,
    DrinkingState,
)
from pyragym.envs.files import printable
from pyragym.kit import (
    CARD_HEIGHT,
    CARD_WIDTH,
    RANK_NAMES,
    UNSEEN,
    Array,
    Label,
    Scene,
    Sprite,
    card_name,
    format_deck,
    rank_of,
)


def describe(view: DrinkingState) -> str:
    """The pyramid, the seats, and the last two flips; at the end, the final reveal."""
    return "\n".join(
        [*draw_pyramid(view), "", *_seats(view), "", *Narrator(view, tells_gifts=False).news()]
    )


def action_name(view: DrinkingState, action: int) -> str:
    """The name of a legal action, with seats by their own numbers."""
    kind, target, slot = describe_action(view, action)
    return " ".join(str(part) for part in (kind, target, slot) if part is not None)


def describe_action(view: DrinkingState, action: int) -> tuple[str, int | None, int | None]:
    """An action's kind, the seat that it names, and the slot that it shows."""
    seat = int(view.seat)
    if action in (PASS, CONTINUE):
        return "pass" if action == PASS else "continue", None, None
    if action < DRINK:
        return "claim", rules.seat_after(view, seat, action - FIRST_CLAIM + 1), None
    if action < FIRST_SHOW:
        return "drink" if action == DRINK else "call", None, None
    if action < FIRST_GIVE:
        return "show", None, action - FIRST_SHOW
    return "give", rules.seat_after(view, seat, action - FIRST_GIVE + 1), None


def draw_pyramid(view: DrinkingState) -> list[str]:
    lines = []
    for row in range(view.rows, 0, -1):
        flips = [f for f in range(payoffs.flip_count(view)) if rules.row_of(view, f) == row]
        cards = "  ".join(card_name(card) for card in view.pyramid[flips])
        take = "  (take)" if rules.is_take_row(view, row) else ""
        lines.append(f"row {row}  {'  ' * (row - 1)}{cards}{take}")
    return lines


def cards_known(view: DrinkingState, seat: int) -> Array:
    """The viewer's own as it remembers them, and another's as they were last shown."""
    cards = view.pictures[seat] if seat == view.viewer else view.last_shown[seat]
    known: Array = (view.hands[seat] if view.phase == OVER else cards)[: view.hand]
    return known


def _seats(view: DrinkingState) -> list[str]:
    lines = []
    for seat in range(view.players):
        you = "  (you)" if seat == view.viewer else ""
        hand = format_deck(cards_known(view, seat))
        lines.append(f"seat {seat}  {hand}  {Narrator(view).tally(seat)}{you}")
    return lines


class Narrator:
    """Tells what has happened. Given the players' names, it counts slots from 1, as they do."""

    def __init__(
        self,
        view: DrinkingState,
        names: Sequence[str] = (),
        tells_passes: bool = False,
        tells_gifts: bool = True,
    ) -> None:
        self._tells_gifts = tells_gifts
        self.view, self.first_slot, self._tells_passes = view, 1 if names else 0, tells_passes
        self.names = [*map(printable, names)] or [f"seat {seat}" for seat in range(view.players)]

    def news(self, first_flip: int | None = None) -> list[str]:
        """By default the last two flips, and what is next; at the end, the final reveal."""
        view = self.view
        if first_flip is None:
            first_flip = 0 if view.phase == OVER else max(view.flip - 1, 0)
        lines = []
        for flip in self.flips(first_flip):
            lines.append(flip.title)
            lines += [f"  {e.text} [{e.mark}]" if e.mark else f"  {e.text}" for e in flip.events]
        return [*lines, "", *(self._ending() if view.phase == OVER else [self._prompt()])]

    def move(self, action: int) -> str:
        """Such as "Ann, claim Bob"."""
        kind, target, slot = describe_action(self.view, action)
        whom = "" if target is None else f" {self.names[target]}"
        which = "" if slot is None else f" {slot + self.first_slot}"
        return f"{self.names[self.view.seat]}, {kind}{whom}{which}"

    def tally(self, seat: int) -> str:
        drunk = self.view.drunk[seat]
        return f"gave {self.view.given[seat]}, " + (
            self.sips(drunk, capped=False) if self.view.points else f"drank {drunk}"
        )

    def sips(self, sips: int, capped: bool = True) -> str:
        paid = payoffs.capped(self.view, sips) if capped else sips
        unit = (" point" if paid == 1 else " points") if self.view.points else ""
        return f"{paid}{unit}" + (f" ({sips}, capped at {paid})" if paid < sips else "")

    def penalty(self, penalty: history.Penalty) -> str:
        verb = "+" if self.view.points else "drinks "
        return f"{self.names[penalty.drinker]} {verb}{self.sips(penalty.due)}"

    def card(self, card: int) -> str:
        return card_name(card)

    def rank(self, flip: int) -> str:
        return RANK_NAMES[rank_of(self.view.pyramid[flip])]

    def flips(self, first: int) -> list[Flip]:
        view, numbers = self.view, range(first, self.view.flip + 1)
        told = [
            Flip(f"{self.card(view.pyramid[n])} on row {rules.row_of(view, n)}", [])
            for n in numbers
        ]
        for turn in history.turns(view, first):
            if turn.outcome != "passed" or self._tells_passes:
                told[turn.flip - first].events.append(self.event(turn))
        return told

    def event(self, turn: history.Turn) -> Event:
        name, paid = self.names[turn.seat], ", ".join(map(self.penalty, turn.penalties))
        if turn.matches:
            row, line = rules.row_of(self.view, turn.flip), f"{name} holds {turn.matches}"
            if not rules.is_take_row(self.view, row):
                line += f" and hands out {self.sips(turn.matches * row)}"
                paid = paid if self._tells_gifts else ""
            return Event(f"{line}: {paid}" if paid else line)
        if turn.target is None:
            return Event(f"{name} passes")
        line = f"{name} claims {self.rank(turn.flip)} against {self.names[turn.target]}"
        is_revealed = bool(self.view.phase == OVER)
        if turn.outcome == "drunk":
            return Event(
                f"{line}: {paid}", "a bluff that worked" if is_revealed and turn.lacked else ""
            )
        if turn.shown is None or turn.slot is None:
            return Event(f"{line}, who calls" if turn.outcome == "called" else line)
        had_it = is_revealed and turn.outcome == "caught" and not turn.lacked
        shown = f"slot {turn.slot + self.first_slot} is {self.card(turn.shown)}"
        return Event(f"{line}, who calls; {shown}: {paid}", "had it, wrong slot" if had_it else "")

    def _prompt(self) -> str:
        view = self.view
        left = f" ({view.sips_left} left)" if view.sips_left else ""
        return f"{self.names[view.seat]} to {PHASES[view.phase]}{left}"

    def _ending(self) -> list[str]:
        if self.view.forfeited:
            return [f"{self.names[self.view.seat]} ended the game with an illegal action"]
        lines = [
            f"{history.TITLE_NAMES[key]}: {', '.join(self.names[seat] for seat in seats)}"
            for key, seats in history.title_holders(self.view).items()
            if seats
        ]
        return lines or ["no titles"]


_PYRAMID_X, _HANDS_X, _LONGEST_NAME = 6, 38, 16


def lay_out(
    view: DrinkingState, whole: DrinkingState | None, seat: int, names: Sequence[str]
) -> Scene:
    """With a `seat` below 0, no hand is shown that does not lie face up."""
    narrator, pitch = Narrator(view, names), CARD_HEIGHT if view.players <= 4 else CARD_HEIGHT - 1
    height = max(2 * int(view.rows) + 2, pitch * (int(view.players) - 1) + CARD_HEIGHT)
    scene = Scene(79, height, note_lines=9, notes=narrator.news())
    add_pyramid(scene, view, whole)
    for other in range(view.players):
        y = other * pitch
        for slot, (card, is_face_down) in enumerate(hand_in_sight(view, whole, seat, other)):
            scene.sprites.append(Sprite(_HANDS_X + slot * (CARD_WIDTH - 1), y, card, is_face_down))
        x, is_to_act = _HANDS_X + 22, view.phase != OVER and other == view.seat
        name = narrator.names[other][:_LONGEST_NAME] + (" <" if is_to_act else "")
        scene.labels.append(Label(x, y + 1, name, bool(is_to_act)))
        scene.labels.append(Label(x, y + 2, narrator.tally(other)))
    return scene


def hand_in_sight(
    view: DrinkingState, whole: DrinkingState | None, seat: int, owner: int
) -> list[tuple[int, bool]]:
    """Each card of the owner's as `seat` knows it, and whether it lies face down."""
    is_open = bool(view.quick or view.phase == OVER)
    if whole is not None or view.phase == OVER:
        cards = (view if whole is None else whole).hands[owner]
    else:
        cards = view.pictures[owner] if owner == seat else view.last_shown[owner]
    is_known = is_open or seat >= 0 or whole is not None
    is_face_down = not is_open and owner != seat
    return [(card if is_known else UNSEEN, is_face_down) for card in cards[: view.hand]]


def cards_in_a_row(cards: Sequence[tuple[int, bool]], first_slot: int = 0) -> Scene:
    """Part or all of a hand, with each slot's number beneath it."""
    scene = Scene(CARD_WIDTH * len(cards), CARD_HEIGHT + 1, note_lines=0)
    for index, (card, is_face_down) in enumerate(cards):
        x, slot = index * CARD_WIDTH, first_slot + index
        scene.sprites.append(Sprite(x, 0, card, is_face_down, place=slot))
        scene.labels.append(Label(x + 2, CARD_HEIGHT, f"{slot + 1}"))
    return scene


def add_pyramid(scene: Scene, view: DrinkingState, whole: DrinkingState | None) -> None:
    for row in range(view.rows, 0, -1):
        y = 2 * (int(view.rows) - row)
        flips = [f for f in range(payoffs.flip_count(view)) if rules.row_of(view, f) == row]
        for place, flip in enumerate(flips):
            x = _PYRAMID_X + (row - 1) * CARD_WIDTH // 2 + place * CARD_WIDTH
            card = (view if whole is None else whole).pyramid[flip]
            scene.sprites.append(Sprite(x, y, card, flip > view.flip, place=flip))
        kind = "take" if rules.is_take_row(view, row) else "row"
        scene.labels.append(Label(0, y + 1, f"{kind} {row}", row == int(view.row)))
