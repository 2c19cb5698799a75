"""Stepping through a replay."""

import sys

from pyragym.envs.compiled.bits import has_bit
from pyragym.envs.compiled.jit import States
from pyragym.envs.core.scene import Scene
from pyragym.envs.drawing import scene_of
from pyragym.envs.errors import UserError
from pyragym.envs.files import printable
from pyragym.envs.notation.replays import Replay
from pyragym.terminal import console


def summary(replay: Replay) -> str:
    deal = f"deal {replay.deal}" if isinstance(replay.deal, int) else "a given deck"
    who, seat = replay.players[replay.seat], replay.seat
    result = f"{who}: unfinished"
    if replay.payoffs is not None:
        result = replay.game.family.tell_result(who, seat, replay.payoffs[seat])
    return printable(f"{replay.game}, {deal}, {result} after {len(replay.moves)} moves")


def scenes_of(replay: Replay, seat: int, spectator: bool) -> list[Scene]:
    """One for the deal, and one after each move."""
    states, scenes = replay.states(), []
    for number, state in enumerate(states):
        scene = scene_of(replay.game, state, seat, spectator, replay.players)
        caption = "the deal"
        if number:
            move = _name_move(replay, states[number - 1], replay.moves[number - 1])
            caption = f"move {number} of {len(replay.moves)}: {move}"
        replay.game.family.add_caption(scene, caption)
        scenes.append(scene)
    return scenes


def _name_move(replay: Replay, state: States, action: int) -> str:
    view = replay.game.views(state)[0]
    if not has_bit(view.legal, action):
        return f"the illegal action {action}"
    return replay.game.family.tell_move(view, action, replay.players)


def step_through(scenes: list[Scene]) -> None:
    """At a keyboard, one at a time. Otherwise all of them."""
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        for scene in scenes:
            console.show(scene)
        return
    number, last = 0, len(scenes) - 1

    def read(answer: str) -> int:
        steps = {"": number + 1, "b": max(number - 1, 0), "back": max(number - 1, 0), "q": last + 1}
        if answer.lower() in steps:
            return steps[answer.lower()]
        if answer.isascii() and answer.isdecimal() and int(answer) <= last:
            return int(answer)
        raise UserError(f"press Enter, or type back, a move from 0 to {last}, or quit")

    def page() -> None:
        nonlocal number
        while number <= last:
            console.show(scenes[number])
            number = console.ask_until("Enter, back, a move's number or quit:", read)

    console.until_they_leave(page)
