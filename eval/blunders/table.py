"""Blunders as text. A cost is in points of the chance of winning."""

import math

from pyragym.envs.files import printable
from pyragym.envs.games import make_game
from pyragym.eval.blocks import Block, Drawing, Table
from pyragym.eval.matches.table import title
from pyragym.eval.results import Json


def blunders_blocks(found: Json) -> list[Block]:
    agent, judge, cost = printable(found["agent"]), found["judge"], found["cost"]
    digits = 2 if found["win_rate"]["high"] < 0.05 else 1
    table = [["kind of move", "times a game", "points a game", "interval"]]
    for kind in found["kinds"]:
        table.append([kind["kind"], f"{kind['moves']:.2f}", *_points(kind, digits)])
    moves = sum(kind["moves"] for kind in found["kinds"])
    table.append(["all", f"{moves:.2f}", *_points(cost, digits)])
    lead = f"{agent} wins {found['win_rate']['mean']:.{digits}%}. What it gives up:"
    share = found["exact_share"]
    if share == 1:
        method = (
            "Every move's cost is exact, so the total is its regret against the best fair play."
        )
    else:
        method = (
            f"The cost is exact in {math.floor(100 * share)}% of its choices. In the others, "
            f"{judge} played out both its own move and the agent's."
        )
    parts: list[Block] = [title(found), lead, Table(table), method]
    for move in found["worst"]:
        heading = (
            f"Deal {move['deal']}, move {move['move']}: it chose '{move['played']}', and "
            "'{}' is better by {} points ({}).".format(move["better"], *_points(move))
        )
        parts += [heading, Drawing(move["drawing"])]
    return parts


def review_blocks(review: Json) -> list[Block]:
    game = make_game(review["game"], **review["options"])
    deal = "a given deck" if review["deal"] is None else f"deal {review['deal']}"
    result = {True: "won", False: "lost", None: "unfinished"}[review["won"]]
    table = [["move", "played", "the judge would", "points given up", "interval", ""]]
    for move in review["moves"]:
        verdict = "blunder" if move["is_blunder"] else "better" if move["high"] < 0 else ""
        differing = [move["better"], *_points(move), verdict] if move["kind"] else [""] * 4
        table.append([str(move["move"]), move["played"], *differing])
    method = "An exact cost is measured against the best fair play."
    if any(move["kind"] and not move["exact"] for move in review["moves"]):
        method += (
            f"\nFor the others, {review['judge']} played both moves out on the same "
            f"{review['samples']:,} deals of the unseen cards.\n"
            f"All the intervals together hold at {review['confidence']:.0%}."
        )
    heading = f"{game}, {deal}, {printable(review['player'])}: {result}"
    return [heading, Table(table, 3), method, tell_hindsight(review["hindsight"])]


def tell_hindsight(found: Json) -> str:
    if found["winnable"] is None:
        return "The solver gave up on finding where the deal was lost."
    if not found["winnable"]:
        return "This deal could not be won, even with every card known."
    if found["lost_at"] is None:
        return "With every card known, no move lost the deal."
    return (
        f"With every card known, the deal stopped being winnable at move {found['lost_at']}: "
        f"'{found['played']}' lost it, and '{found['winning']}' could still have won."
    )


def _points(cost: Json, digits: int = 1) -> tuple[str, str]:
    mean, low, high = (
        f"{100 * end:z.{digits}f}" for end in (cost["mean"], cost["low"], cost["high"])
    )
    return mean, "exact" if cost["low"] == cost["high"] else f"{low} to {high}"
