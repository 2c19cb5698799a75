"""A table as text, from one seat."""

from collections.abc import Sequence

from pyragym.envs.core.tabletop import Event, Flip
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
from pyragym.kit import RANK_NAMES, Array, card_name, format_deck, rank_of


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
