"""`pyragym play`: one game after another, until the people leave."""

from pyragym.session.session import Session
from pyragym.terminal import console
from pyragym.terminal.solitaire import play_solitaire
from pyragym.terminal.table import Table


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
