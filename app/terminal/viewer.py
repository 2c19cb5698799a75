"""Stepping through a replay."""

import sys

from pyragym.envs.core.scene import Scene
from pyragym.envs.drawing import scene_of
from pyragym.envs.errors import UserError
from pyragym.envs.files import printable
from pyragym.envs.notation.replays import Replay
from pyragym.session.captions import name_move, result_of, title_of
from pyragym.terminal import console


def summary(replay: Replay) -> str:
    return printable(f"{title_of(replay)}, {result_of(replay)}")


def scenes_of(replay: Replay, seat: int, spectator: bool) -> list[Scene]:
    """One for the deal, and one after each move."""
    states, scenes = replay.states(), []
    for number, state in enumerate(states):
        scene = scene_of(replay.game, state, seat, spectator, replay.players)
        caption = "the deal"
        if number:
            move = name_move(replay, states[number - 1], replay.moves[number - 1])
            caption = f"move {number} of {len(replay.moves)}: {move}"
        replay.game.family.add_caption(scene, caption)
        scenes.append(scene)
    return scenes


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
