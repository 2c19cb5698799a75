"""Making the winnable-only suites: `python -m pyragym.eval.winnable seeds/winnable [PRESET...]`."""

import sys
from pathlib import Path

import numpy as np

from pyragym.agents.planning.solver import solve_state
from pyragym.envs.games import Game, make_game
from pyragym.envs.plug_ins import PRESETS
from pyragym.eval.matches.play import chunks
from pyragym.seeds import WINNABLE_SOURCES, encode_winnable

SUITE_SIZE = 2000


def first_winnable(game: Game, deals: range, count: int) -> list[int]:
    """A suite also gives the winnable share, but only a lower bound if a deal was left out."""
    found: list[int] = []
    for chunk in chunks(deals):
        states = game.deal(np.array(chunk))
        for row, deal in enumerate(chunk):
            solvable = solve_state(game, states[row : row + 1]).solvable
            if solvable is None:
                print(f"deal {deal} of {game} is beyond the solver's limits", file=sys.stderr)
            if solvable:
                found.append(int(deal))
            if len(found) == count:
                return found
    return found


def main(folder: Path, presets: list[str]) -> None:
    for preset in presets or [name for name in PRESETS if make_game(name).is_solitaire]:
        suites = {
            source: first_winnable(make_game(preset), deals, SUITE_SIZE)
            for source, deals in WINNABLE_SOURCES.items()
        }
        (folder / f"{preset}.json").write_text(encode_winnable(suites), "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
