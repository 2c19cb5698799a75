"""The manual's list of settings, from their dataclasses and each game's defaults.

To write docs/settings.md again: PYTHONPATH=tests python -m support.settings_page
"""

import dataclasses
from functools import partial

import pyragym
from pyragym.envs.plug_ins import FAMILIES, PRESETS
from pyragym.train.settings.choosing import default_settings, default_value_settings
from pyragym.train.settings.kinds import KINDS, describe_settings, spell_setting
from support.cli import ROOT

PAGE = ROOT / "docs" / "settings.md"
HEAD = """# Settings

```
pyragym train tripeaks --set learning_rate=0.001 --set hidden=128,64
```

`--set` changes any setting of [`train`](guides/train.md) or `exploit`. From Python, pass
`changes={"learning_rate": 0.001}`. A list is written with commas. A value out of range is refused
before the run, and so is a setting that the run would not use. A run's `config.json` has all of its
own.

The changes for each game were tuned on validation deals. With `--against`, a run at a table also
takes `minutes=2`, `final_entropy=0`, no `pool`, and except with `cards` `entropy=0.02`.
"""


def _table(header, rows):
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, ["---"] * 2, *rows])


def _changes(presets, settings_of, usual_of):
    """A row for each set of changes, with the presets that have it."""
    groups = {}
    for preset in presets:
        game = pyragym.make_game(preset)
        own, usual = dataclasses.asdict(settings_of(game)), dataclasses.asdict(usual_of(game))
        changed = [spell_setting(name, own[name]) for name in own if own[name] != usual[name]]
        groups.setdefault(" ".join(f"`{each}`" for each in changed), []).append(f"`{preset}`")
    rows = [[_shortened(names), changed] for changed, names in groups.items() if changed]
    return _table(["Presets", "Changes"], rows)


def _shortened(names):
    """The presets of a game stand as that game, if they are all there."""
    for family in FAMILIES.values():
        own = [f"`{preset}`" for preset in family.presets]
        if len(own) > 1 and set(own) <= set(names):
            names = [family.labels.title if n == own[0] else n for n in names if n not in own[1:]]
    return ", ".join(names)


def page():
    ppo, value = (
        _table(["Setting and default", "Meaning"], [(f"`{a}`", b) for a, b in describe_settings(k)])
        for k in KINDS.values()
    )
    solitaires = [preset for preset in PRESETS if pyragym.make_game(preset).is_solitaire]
    gru = dataclasses.asdict(default_settings(pyragym.make_game("tripeaks"), network="gru"))
    recurrent = " and ".join(f"`{name}={gru[name]}`" for name in ("envs", "rollout_steps"))
    parts = [
        HEAD,
        "## PPO\n",
        ppo,
        _changes(PRESETS, default_settings, lambda _game: KINDS["ppo"]()),
        "With any network but `moves`, these changes come on top:\n",
        _changes(PRESETS, lambda game: default_settings(game, network="mlp"), default_settings),
        "With `cards` or `cards-gru`, these come on top again:\n",
        _changes(PRESETS, *(partial(default_settings, network=n) for n in ("cards", "mlp"))),
        f"A recurrent network then takes {recurrent}, and `cards-gru` one minibatch of 1,024.\n",
        "## Value learning\n",
        value,
        _changes(solitaires, default_value_settings, lambda _game: KINDS["value"]()),
    ]
    return "\n".join(parts)


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
