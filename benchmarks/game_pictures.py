"""Draw the picture on each game's page of the manual: python benchmarks/game_pictures.py."""

from pathlib import Path

from PIL import Image

import pyragym

ROOT = Path(__file__).parents[1]
PICTURES = {  # each with its game, and how many moves are played first
    "pyramid": ("pyramid", 8),
    "golf": ("golf", 8),
    "black-hole": ("black-hole", 5),
    "klondike": ("klondike-classic", 45),
    "castle": (ROOT / "examples/levels/castle.txt", 4),
    "drinking": ("drinking-bluff", 8),
}

for name, (game, moves) in PICTURES.items():
    env = pyragym.make_env(game, render_mode="rgb_array").unwrapped
    env.reset(seed=0, options={"deal": 3})
    tips = pyragym.make_agent("tips", game)
    for _ in range(moves):
        view = env.view()
        chances = tips.chances(view)
        env.step(max(view.moves, key=lambda move: chances[move.name]).action)
    Image.fromarray(env.render()).quantize(64).save(ROOT / f"docs/images/{name}.png", optimize=True)
