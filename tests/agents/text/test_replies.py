"""No reply becomes a move that it did not choose, and a plain choice is always read."""

import json
import random

import pytest

import pyragym
from pyragym.agents.text.prompts import move_names
from pyragym.agents.text.replies import read_move
from pyragym.envs.plug_ins import PRESETS
from support.cli import CASES
from support.games import positions
from support.tables import act, table

GAMES = {name: pyragym.make_game(name) for name in PRESETS} | {
    "levels": pyragym.random_levels(6),
    "full table": pyragym.make_game("drinking-memory", players=8, claims_per_card=2, unit="points"),
}

# In each, {it} is the move that the reply chooses, and {other} is one that it does not.
MARKED = [
    "<answer>{it}</answer>",
    "<answer>\n{it}\n</answer>",
    "\nMove: {it}\n",
    "\n**Final answer:** `{it}`.\n",
    "\n## Answer:\n{it}\n",
    "\nMove: <{it}>\n",
    "\n\\[\n\\boxed{{\\text{{{it}}}}}\n\\]\n",
    "$\\boxed{{{it}}}$",
    '```json\n{{"why": "it beats {other}", "move": "{it}"}}\n```',
]
PLAIN = ["{it}", "I will {it}.", "I'll {it}!", "I choose **{it}**.", "So I think I should {it}"]
WEIGHING = [
    "I could {other}.",
    "One line is to {other}, and another is to {it}.",
    "I don't want to {other}.",
    "Should I {other}?",
    "It is too risky to {other}.",
    "\nWorst move: {other}\n",
    "\nRejected:\n- {other}\n",
    "If I {it} now, then next turn I will {other}.",
]
WAVERING = [
    "I will {it} instead of {other}.",
    "Best is to {it} rather than {other}",
    "{it} (not {other})",
    "{it} > {other}",
    "Rather than {other}, I will {it}.",
    "I will {other}. No, wait. {it}",
    "Move: {other}\nActually, I will {it}.",
    "<answer>{other}</answer> On second thought: <answer>{it}</answer>",
    "~~{other}~~ {it}",
]
CHOOSING_NOTHING = [
    *WEIGHING,
    "I will not {other}",
    "I'd never {other}",
    "Avoid:\n{other}",
    "The next line is a mistake.\n{other}",
    "{other}? No.",
    "{other}. That would lose.",
    "I will {other}. No, that is too early.",
    "{it} or {other}",
    "Move: {it} or {other}",
    "<answer>not {other}</answer>",
    "<think>I will {other}.",
    "<think>So far <answer>{other}</answer>",
    "<think>I will {other}.</think>",
    "<|channel|>analysis<|message|>Move: {other}",
]
OPENINGS = ["", "<think>Move: {other}</think>\n", "I will {other}.</think>", "<|im_start|>\n"]
ENDINGS = ["", "\n\n", "<|im_end|>", "</s>", "<end_of_turn>\n", "<|eot_id|>"]


def reading(game, view, reply):
    try:
        return move_names(game, view)[read_move(game, view, reply)]
    except pyragym.UserError:
        return "again"


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_replies_that_weigh_reject_and_wrap_moves_are_never_misread(game):
    rng = random.Random(0)
    views = [view for view in game.views(positions(game, 4)) if len(move_names(game, view)) > 1]

    def check(parts, right):
        view = rng.choice(views)
        it, other = rng.sample(list(move_names(game, view).values()), 2)
        reply = rng.choice(OPENINGS) + " ".join(parts) + rng.choice(ENDINGS)
        reply = reply.format(it=rng.choice([it, it.upper(), it.capitalize()]), other=other)
        assert reading(game, view, reply) in [each.format(it=it) for each in right], reply

    def weighing():
        return rng.sample(WEIGHING, rng.randrange(3))

    for _ in range(60):
        check([*weighing(), rng.choice(MARKED), *weighing()], ["{it}"])
        check([rng.choice(["", "Let me think.\n"]), rng.choice(PLAIN)], ["{it}"])
        check([*weighing(), rng.choice(PLAIN + WAVERING), "\n", *weighing()], ["{it}", "again"])
        check([*weighing(), rng.choice(CHOOSING_NOTHING)], ["again"])


@pytest.mark.parametrize(
    "case", [*map(json.loads, (CASES / "replies.jsonl").read_text().splitlines())]
)
def test_replies_that_were_misread(case):
    env = pyragym.make_env(case["game"]).unwrapped
    env.reset(seed=case["seed"])
    assert reading(env.game, env.view().repeated(1)[0], case["reply"]) in case["right"]


@pytest.mark.parametrize(
    ("reply", "move"),
    [
        ("PLAY 4S", "play 4s"),
        ("4", "play 4s"),
        ("d", "draw"),
        ("#2", "play 6s"),
        ("I choose 6♠!", "play 6s"),
        ("I will play the six of spades.", "play 6s"),
        ("Answer: 6", "play 6s"),
        ('{"move": "play the 6s"}', "play 6s"),
        ("<think>play 4s</think>\n<move>draw</move>", "draw"),
        ("You want <answer>MOVE</answer>, so: <answer>draw", "draw"),
        ("The 2c does not fit, so I will draw a card.", "draw"),
        ("play 4s because it is nice", "play 4s"),
        ("Move: draw. I can wait for a better card.", "draw"),
        ("I will draw. It keeps my options open.", "draw"),
        ("", "again"),
        ("I'd", "again"),
        ("play 2c", "again"),
        ("play 2c and 4s", "again"),
        ("The number of kings left is 4", "again"),
        ("Count the kings.\n4", "again"),
        ("I could play 4s, but I choose 6♠!", "again"),
        ("I will play 4s. Drawing is better.", "again"),
    ],
)
def test_replies_as_models_write_them(reply, move):
    """4s and 6s can go on the 5c. The 2c is free, but does not fit."""
    env = pyragym.make_env("golf-strict").unwrapped
    env.reset(seed=1)
    for _ in range(5):
        env.step(env.action_space.n - 1)
    assert reading(env.game, env.view().repeated(1)[0], reply) == move


def test_a_rank_is_never_taken_for_a_seat_or_a_slot():
    env = table(["259", "AA3", "JQK"], "26688Q")

    def read(*replies):
        view = env.view("player_0").repeated(1)[0]
        return [reading(env.unwrapped.game, view, reply) for reply in replies]

    assert read("I claim the 2 against Green", "claim 2", "2") == [
        "claim against Green",
        *["again"] * 2,
    ]
    act(env, "claim 1", "call")
    assert read("show 1", "I show the 2", "show A") == ["show slot 1", "again", "again"]
