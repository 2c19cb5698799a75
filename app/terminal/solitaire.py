"""Playing a solitaire at the keyboard."""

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
