"""Playing at a table, with the people passing one keyboard round."""

import contextlib
from collections.abc import Iterator

from pyragym.envs.core.prompts import Prompts
from pyragym.session.session import Session
from pyragym.terminal import console


class Table:
    def __init__(self, session: Session, prompts: Prompts) -> None:
        self.session, self.prompts, self.names = session, prompts, session.names
        self._is_shared = len(session.people) > 1
        self._at_keyboard: int | None = None
        self._told = dict.fromkeys(session.people, 0)  # the moves that each has heard of

    def play(self) -> None:
        """One deal, until the players ask for another."""
        session = self.session
        console.say(f"{session.title}. Type hint for advice, or quit to save and leave.")
        while True:
            self._show_secrets()
            session.play_other_turns()
            if session.is_over:
                break
            self._take_turn(session.seat)
        session.save()
        console.show(session.scene())
        if console.choose("Play again? (yes or no)", "yes", "no") == "no":
            raise console.Quit

    def _take_turn(self, seat: int) -> None:
        session, view = self.session, self.session.view()[0]
        self._pass_keyboard(seat)
        console.show(session.scene(self._told[seat]))
        self._told[seat] = len(session.replay.moves)
        asks_for_hint = {"?", "hint"} - {name.casefold() for name in self.names}

        def read(answer: str) -> list[int]:
            is_hint = answer.casefold() in asks_for_hint
            return [] if is_hint else self.prompts.read_answer(view, self.names, answer)

        while not (actions := console.ask_until(self.prompts.question(view, self.names), read)):
            self._show_hint(seat)
        session.play(*actions)

    def _show_hint(self, seat: int) -> None:
        hint = f"hint: {self.session.hint().text}"
        if not self._is_shared:
            console.say(hint)
            return
        with self._in_private(seat):  # it gives the hand away
            console.say(hint)
            console.ask("Press Enter to hide it.")
        console.show(self.session.scene(self._told[seat]))

    def _show_secrets(self) -> None:
        for seat, what, scene, news in self.session.secrets():
            if news:
                console.say(news)
            with self._in_private(seat):
                console.show(scene)
                console.ask(f"{self.names[seat]}, this is {what}. Memorise it, and press Enter.")

    @contextlib.contextmanager
    def _in_private(self, seat: int) -> Iterator[None]:
        if self._is_shared:
            self._pass_keyboard(seat)
            console.ask(f"{self.names[seat]}, press Enter when nobody else is looking.")
        try:
            yield
        finally:
            console.clear()

    def _pass_keyboard(self, seat: int) -> None:
        if seat != self._at_keyboard and self._is_shared:
            console.clear()
            console.say(f"Pass the keyboard to {self.names[seat]}.")
        self._at_keyboard = seat
