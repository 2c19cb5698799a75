"""The Pyramid drinking game."""

from pyragym.envs.core.family import Family
from pyragym.envs.drinking import history, observation, options, rules, text

FAMILY = Family(
    name="drinking",
    rules=rules,
    options=options.OPTIONS,
    presets=options.PRESETS,
    encodings=observation.ENCODINGS,
    resolve=options.resolve,
    configure=options.configure,
    endings=history.endings,
    describe=text.describe,
    action_name=text.action_name,
)
