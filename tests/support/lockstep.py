"""Playing the kernels and a plain model side by side."""

import numpy as np

from pyragym.envs.adapters.gym_env import GameEnv
from pyragym.envs.engine.batch import solitaire_batch
from support.klondike_model import KlondikeModel
from support.solitaire_models import MODELS, parse_move


def play_in_lockstep(game, deck, choose):
    env = GameEnv(solitaire_batch(game, 1, "compact"), None, False, None)
    is_klondike = game.family.name == "klondike"  # whose model takes a move's name as it is
    model = (KlondikeModel if is_klondike else MODELS[game.family.name])(list(deck), **game.options)
    as_move = str if is_klondike else parse_move
    observation, info = env.reset(options={"deck": deck})
    while True:
        legal = env.legal_moves()
        assert observation.tolist() == model.compact()
        assert np.flatnonzero(info["action_mask"]).tolist() == list(legal)
        assert set(map(as_move, legal.values())) == model.moves()
        assert len(legal) == len(model.moves())
        if not legal:
            break
        action = choose(env, list(legal))
        model.play(as_move(legal[action]))
        observation, reward, terminated, truncated, info = env.step(action)
        assert (reward, terminated, truncated) == (model.won(), not model.moves(), False)
    assert (info["is_success"], info["cards_left"]) == (model.won(), model.cards_left())
    assert info.get("longest_run") == getattr(model, "longest_run", None)
    return model.won()
