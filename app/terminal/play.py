"""`pyragym play`: one game after another, until the people leave."""

import contextlib
from collections.abc import Iterator

from pyragym.envs.core.table_game import Prompts
from pyragym.envs.errors import UserError
from pyragym.eval.blunders.of_replay import hindsight
from pyragym.eval.blunders.table import tell_hindsight
from pyragym.session.session import Session
from pyragym.terminal import console

_SHORT_FORMS = {"u": "undo", "h": "hint", "n": "new", "": "help", "?": "help"}


def play_solitaire(session: Session) -> None:
    """One deal, until the player asks for another."""
    examples = session.moves().examples
    help_text = f"Type a move, such as {examples}; or hint, undo, new or quit."
    console.say(f"{session.title}\n{help_text}")
    while True:
        console.show(session.scene())
        wants_new = _after_the_end(session) if session.is_over else _take_turn(session, help_text)
        if wants_new:
            return


def _take_turn(session: Session, help_text: str) -> bool:
    """Ask until the position changes, or the player wants a new deal."""
    moves = session.moves()
    while True:
        answer = console.ask(f"move {len(session.replay.moves) + 1}>")
        try:
            match _SHORT_FORMS.get(answer.lower(), answer.lower()):
                case "new":
                    return True
                case "hint":
                    console.say(f"hint: {session.hint().text}")
                case "help":
                    console.say(f"{help_text}\nLegal now: {', '.join(moves.names.values())}")
                case "undo":
                    session.undo()
                    return False
                case _:
                    session.play(moves.read(answer))
                    return False
        except UserError as error:
            console.say(str(error))


def _after_the_end(session: Session) -> bool:
    session.save()
    replay = session.replay
    if any(replay.payoffs or ()):
        console.say(f"You won in {len(replay.moves)} moves.")
    else:
        console.say(f"You lost. {tell_hindsight(hindsight(replay))}")
    if console.choose("undo, new or quit?", "undo", "new") == "new":
        return True
    session.undo()
    return False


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


def play(session: Session) -> None:
    prompts = session.game.prompts

    def play_on() -> None:
        while True:
            if prompts:
                Table(session, prompts).play()
            else:
                play_solitaire(session)
            session.save()
            session.deal()

    console.until_they_leave(play_on, session.save)
    if session.saved:
        how_to_go_on = "" if session.saved.payoffs else f" To go on, add --resume {session.file}"
        console.say(f"Saved in {session.file}.{how_to_go_on}")
