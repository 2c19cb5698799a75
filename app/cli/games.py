from pyragym.cli.arguments import AsJson
from pyragym.cli.output import print_result


def command(as_json: AsJson = False) -> None:
    """List the presets, with each game's options, agents and tips."""
    from pyragym import ENV_IDS, make_game
    from pyragym.agents.built_in import named_agents
    from pyragym.agents.families import agents_for, tips_of
    from pyragym.envs.core.options import spell
    from pyragym.envs.plug_ins import FAMILIES, PRESETS
    from pyragym.eval.blocks import align

    games = {preset: make_game(preset) for preset in PRESETS}
    entries = {
        preset: {
            "game": preset,
            "env_id": ENV_IDS[game.family.name],
            "options": game.options,
            "agents": list(named_agents(game)),
            "tips": list(tips_of(game).advice) if agents_for(game).tips else [],
        }
        for preset, game in games.items()
    }
    if as_json:
        print_result({"games": list(entries.values())}, as_json)
        return
    for family in FAMILIES.values():
        rows = [
            [f"  {preset}", " ".join(f"{k}={spell(v)}" for k, v in changes.items()) or "defaults"]
            for preset, changes in family.presets.items()
        ]
        options = [[f"  {o.name}={spell(o.default)}", o.allowed] for o in family.options]
        print(ENV_IDS[family.name])
        print(align(rows, left_columns=2))
        if options:
            print("Options, for --rule KEY=VALUE:")
            print(align(options, left_columns=2))
        for key in ("agents", "tips"):
            names = dict.fromkeys(
                name for preset in family.presets for name in entries[preset][key]
            )
            print(f"{key.capitalize()}: {', '.join(names) or 'none'}")
        print()
