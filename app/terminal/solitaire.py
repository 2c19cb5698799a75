"""Playing a solitaire."""

import numpy as np

from pyragym.agents.families import agents_for
from pyragym.agents.registry import make_agent
from pyragym.envs.drawing import scene_of
from pyragym.envs.errors import UserError
from pyragym.envs.notation.replays import Replay
from pyragym.eval.analysis.advice import SLOW_SAMPLES, advise
from pyragym.eval.blunders.of_replay import hindsight
from pyragym.eval.blunders.table import tell_hindsight
from pyragym.terminal import console
from pyragym.terminal.sitting import Sitting

_HINT_SAMPLES = 2000


def play_solitaire(sitting: Sitting) -> None:
    """One deal, until the player asks for another."""
    game = sitting.game
    help_text = f"Type a move, such as {game.notation.moves.examples}; or hint, undo, new or quit."
    console.say(f"{sitting.title()}\n{help_text}")
    while True:
        state = sitting.state
        console.show(scene_of(game, state, 0))
        if state[0].legal:
            command = _take_turn(sitting, help_text)
        else:
            sitting.save()
            won = f"You won in {len(sitting.replay.moves)} moves."
            console.say(explain_loss(sitting.replay) if state[0].cards_left else won)
            command = console.choose("undo, new or quit?", "undo", "new")
        if command == "new":
            return
        if command == "undo":
            sitting.replay = sitting.replay.with_moves(sitting.replay.moves[:-1])


def _take_turn(sitting: Sitting, help_text: str) -> str:
    moves = sitting.game.notation.moves(sitting.game, sitting.game.views(sitting.state)[0])
    while True:
        answer = console.ask(f"move {len(sitting.replay.moves) + 1}>")
        word = {"u": "undo", "h": "hint", "n": "new"}.get(answer.lower(), answer.lower())
        if word == "new" or (word == "undo" and sitting.replay.moves):
            return word
        if word == "undo":
            console.say("there is no move to undo")
        elif word == "hint":
            console.say(_hint(sitting))
        elif word in ("", "help", "?"):
            console.say(f"{help_text}\nLegal now: {', '.join(moves.names.values())}")
        else:
            try:
                sitting.replay = sitting.replay.then(moves.read(answer))
                return "move"
            except UserError as error:
                console.say(str(error))


def _hint(sitting: Sitting) -> str:
    game = sitting.game
    views = game.views(sitting.state)
    action = make_agent("search", game).act(views, np.zeros(1, np.uint64))[0]
    is_slow = agents_for(game).stock_comes_round(game)
    samples = SLOW_SAMPLES // 2 if is_slow else _HINT_SAMPLES
    advice = advise(game, game.notation.position.of_view(game, views[0]), samples=samples).typed
    move = next(move for move in advice["moves"] if advice["exact"] or move["action"] == action)
    interval = "exactly" if advice["exact"] else f"{move['low']:.1%} to {move['high']:.1%}"
    return f"hint: {move['move']}, with a {move['chance']:.1%} chance of winning ({interval})"


def explain_loss(replay: Replay) -> str:
    return f"You lost. {tell_hindsight(hindsight(replay))}"
