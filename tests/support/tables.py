"""Setting up and playing drinking games."""

import numpy as np
from hypothesis import strategies as st

import pyragym
from pyragym.envs.compiled.jit import copy_states
from pyragym.envs.drinking.state import FLIPS
from support.decks import deck_with


@st.composite
def table_options(draw, mode=None):
    choices = {
        option.name: option.values for option in pyragym.make_game("drinking-bluff").family.options
    }
    choices["recall"] = (1.0, 0.6, 0.0)
    options = {name: draw(st.sampled_from(values)) for name, values in choices.items()}
    options["mode"] = mode or options["mode"]
    if options["mode"] == "quick":
        del options["recall"], options["claims_per_card"], options["replace_shown"]
    return options


def table_deck(hands, flips):
    """Hands such as ["775K", "9234"], and then the flips."""
    return deck_with(dict(enumerate("".join(hands) + flips)))


def table(hands, flips, **keywords):
    shape = {"players": len(hands), "hand": len(hands[0]), "rows": 3}
    env = pyragym.aec_env("drinking-bluff", render_mode="ansi", **(shape | keywords))
    env.reset(seed=0, options={"deck": table_deck(hands, flips)})
    return env


def act(env, *names):
    """Play moves by name, and return what they paid each seat."""
    totals = [0] * len(env.possible_agents)
    for name in names:
        (action,) = [action for action, move in env.legal_moves().items() if move == name]
        env.step(action)
        totals = [sum(pair) for pair in zip(totals, env.rewards.values(), strict=True)]
    return totals


def pass_until(env, flip):
    while env.legal_moves() and env.batch.states[0].flip < flip:
        act(env, "pass")


def fields(env, seat):
    return env.batch.encoding.split(env.observe(f"player_{seat}")["observation"])


def scramble_secrets(states, seats, rng):
    """Change all that each state's seat cannot know."""
    states = copy_states(states)

    def junk(like):
        return rng.integers(4, 56, like.shape)

    others = np.arange(8) != seats[:, None]
    states["cards"] = junk(states["cards"])
    states["luck"] = junk(states["luck"])
    states["lacked"] ^= others[:, None, :, None]
    states["hands"][~others] = states["hands"][~others][:, ::-1]
    for field in ("hands", "pictures", "received"):
        states[field][others] = junk(states[field][others])
    unflipped = np.arange(FLIPS) > states["flip"][:, None]
    states["pyramid"][unflipped] = junk(states["pyramid"][unflipped])
    return states
