"""The commands that measure agents."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

import pyragym
from pyragym.cli.arguments import (
    Against,
    AgentName,
    AsJson,
    Changes,
    ChosenDeals,
    Deals,
    GameName,
    Minutes,
    Out,
    Ray,
    Resume,
    Rules,
    Seed,
    Steps,
    Suite,
    Workers,
    opponents,
)
from pyragym.cli.output import print_result, progress_bar, tell


def games_command(as_json: AsJson = False) -> None:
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


_AGENT_HELP = (
    "A name from 'pyragym games', a run folder, tips:TIP,..., tips:-TIP, py:FILE.py:NAME, "
    "policy:FILE.py:NAME, sb3:FILE.zip or openai:MODEL."
)


def eval_command(
    game: GameName,
    agents: Annotated[list[str], Argument(metavar="AGENT...", help=_AGENT_HELP)],
    deals: Deals = None,
    against: Against = None,
    round_robin: Annotated[
        bool, Option("--round-robin", help="Also play each agent at a table of each.")
    ] = False,
    baseline: Annotated[
        str | None, Option(metavar="AGENT", help="Differences are from this. Default: tips.")
    ] = None,
    suite: Suite = "test",
    deal: ChosenDeals = None,
    decks: Annotated[
        str | None, Option(metavar="FILE", help="Play these decks; - for standard input.")
    ] = None,
    record: Annotated[
        str | None, Option(metavar="FILE", help="Add a replay of each game to this file.")
    ] = None,
    only_differing: Annotated[
        bool, Option("--only-differing", help="Record only deals on which the results differ.")
    ] = False,
    csv: Annotated[
        str | None, Option(metavar="FILE", help="Also write a row an agent; - prints only that.")
    ] = None,
    per_deal: Annotated[
        bool, Option("--per-deal", help="With --csv, write a row a deal instead.")
    ] = False,
    rule: Rules = None,
    seed: Seed = 0,
    workers: Workers = None,
    ray: Ray = None,
    as_json: AsJson = False,
) -> None:
    """Play agents on the same deals, and compare them."""
    import pyragym
    from pyragym.envs.errors import UserError
    from pyragym.envs.games import parse_game
    from pyragym.eval.matches.records import check_csv_file

    chosen = parse_game(game, rule or [])
    csv_file = None if csv is None else check_csv_file(csv)
    if csv_file and record and csv_file.resolve() == Path(record).resolve():
        raise UserError("--csv and --record name the same file; give each its own")
    if csv == "-" and as_json:
        raise UserError("--csv - and --json would both print; drop one, or name a CSV file")
    if per_deal and csv is None:
        raise UserError("--per-deal needs --csv FILE")
    deal_rows = (csv_file or sys.stdout) if per_deal else None
    with progress_bar(f"evaluating on {chosen}") as bar:
        result = (pyragym.eval.round_robin if round_robin else pyragym.evaluate)(
            chosen,
            agents,
            deals,
            against=opponents(against),
            baseline=baseline,
            suite=suite,
            deal=deal or None,
            decks=decks,
            seed=seed,
            workers=workers,
            record=record,
            only_differing=only_differing,
            per_deal=deal_rows,
            ray=ray,
            progress=bar.count,
        )
    try:
        if csv is not None and not per_deal:
            result.to_csv(csv)
    finally:  # either can fail, as on a full disk or a closed pipe, without costing the other
        if csv != "-":
            print_result(result, as_json)


def benchmark_command(
    agent: Annotated[
        str,
        Argument(
            metavar="AGENT",
            help="Any agent that 'eval' takes. It may hold {game}, {seed}, {track} and {task}.",
        ),
    ],
    seeds: Annotated[
        int | None, Option(help="How many. Default: 5 if AGENT holds {seed}, and else 1.")
    ] = None,
    track: Annotated[
        list[str] | None,
        Option(
            metavar="NAME",
            help="solitaire, memory, levels, opponents, equilibrium or reading. Repeatable. "
            "Default: all, or for a language model reading.",
        ),
    ] = None,
    steps: Annotated[
        int | None, Option(help="The most env steps that it learned from for any one task.")
    ] = None,
    uses: Annotated[
        list[str] | None,
        Option(
            metavar="AID",
            help="What it used beyond the observation and reward: none, simulator, hidden-cards, "
            "teacher, features or other-games. Repeatable. A run of 'train' needs neither flag.",
        ),
    ] = None,
    suite: Annotated[str | None, Option(help="test, or validation for tuning.")] = None,
    quick: Annotated[
        bool, Option("--quick", help="Play a twentieth of the validation suite.")
    ] = False,
    version: Annotated[int | None, Option(help="Of the benchmark. Default: the newest.")] = None,
    name: Annotated[str | None, Option(help="What the tables call the agent.")] = None,
    out: Annotated[
        str | None, Option(metavar="DIR", help="Default: runs/benchmark-AGENT-N.")
    ] = None,
    workers: Workers = None,
    ray: Ray = None,
    as_json: AsJson = False,
) -> None:
    """Score an agent on the frozen suite of tasks, beside the baselines."""
    from pyragym.envs.signals import interruptible
    from pyragym.eval.benchmark.run import benchmark, usual_folder
    from pyragym.eval.benchmark.suite import NEWEST_VERSION

    folder = out or usual_folder(agent, quick)
    with progress_bar("benchmarking") as bar:
        # So that SIGTERM stops the workers in good order, as Ctrl-C does.
        result = interruptible(
            lambda: benchmark(
                agent,
                seeds,
                track or None,
                steps=steps,
                uses=uses or None,
                suite=suite,
                quick=quick,
                version=NEWEST_VERSION if version is None else version,
                name=name,
                out=folder,
                workers=workers,
                ray=ray,
                progress=bar.share,
            )
        )
    tell(f"The result is in {folder}, with table.md, table.tex and report.html")
    print_result(result, as_json)


def tips_command(
    game: GameName,
    deals: Deals = None,
    against: Against = None,
    suite: Suite = "test",
    rule: Rules = None,
    seed: Seed = 0,
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Measure what each tip is worth, and how often the best network follows it."""
    from pyragym.envs.games import parse_game
    from pyragym.eval.tips import study_tips

    chosen = parse_game(game, rule or [])
    with progress_bar(f"studying the tips on {chosen}") as bar:
        study = study_tips(
            chosen,
            deals,
            against=opponents(against),
            suite=suite,
            seed=seed,
            workers=workers,
            progress=bar.count,
        )
    print_result(study, as_json)


def blunders_command(
    game: Annotated[
        str, Argument(metavar="GAME|REPLAYS", help="A solitaire; or a file of saved games, alone.")
    ],
    agent: Annotated[str | None, Argument(metavar="[AGENT]", help="Any that 'eval' takes.")] = None,
    deals: Annotated[int | None, Option(help="How many games the agent plays.")] = None,
    worst: Annotated[int | None, Option(help="How many positions to show. Default: 3.")] = None,
    suite: Annotated[str | None, Option(help="As for 'eval'. Default: validation.")] = None,
    number: Annotated[
        int | None, Option("--game", min=1, help="Which game of the file. Default: the first.")
    ] = None,
    samples: Annotated[int | None, Option(help="Deals of the unseen cards for each move.")] = None,
    rule: Rules = None,
    seed: Annotated[int, Option(help="Seeds the agent, and those deals.")] = 0,
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Say where an agent, or a saved game, gives up its chances in a solitaire."""
    from pyragym.envs.games import parse_game
    from pyragym.envs.plug_ins import PRESETS
    from pyragym.eval.blunders import of_agent
    from pyragym.eval.blunders.of_replay import review

    if agent is None:
        if game in PRESETS or any(flag is not None for flag in (deals, worst, suite, rule)):
            raise BadParameter("name an AGENT after the GAME; saved games take only --game")
        with progress_bar("judging the moves"):
            reviewed = review(game, number or 1, samples=samples, seed=seed, workers=workers)
        print_result(reviewed, as_json)
        return
    if number is not None:
        raise BadParameter("--game picks one from a file of saved games, so name no AGENT")
    chosen = parse_game(game, rule or [])
    with progress_bar(f"finding blunders on {chosen}") as bar:
        result = of_agent.blunders(
            chosen,
            agent,
            deals,
            samples=of_agent.SAMPLES if samples is None else samples,
            worst=of_agent.WORST if worst is None else worst,
            suite=suite or "validation",
            seed=seed,
            workers=workers,
            progress=bar.count,
        )
    print_result(result, as_json)


def explain_command(
    game: GameName,
    agent: AgentName,
    max_rules: Annotated[int, Option(help="How many rules to find, at most.")] = 12,
    training_deals: Annotated[
        int | None, Option(help="How many deals they learn from, in each round.")
    ] = None,
    deals: Annotated[int | None, Option(help="How many they then play, paired with tips.")] = None,
    against: Against = None,
    suite: Suite = "test",
    rule: Rules = None,
    seed: Seed = 0,
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Distil an agent into a few rules that a person can follow, and see how well they play."""
    from pyragym.envs.games import parse_game
    from pyragym.eval.explanation.explanation import explain

    chosen = parse_game(game, rule or [])
    with progress_bar(f"explaining on {chosen}") as bar:
        result = explain(
            chosen,
            agent,
            deals,
            max_rules=max_rules,
            training_deals=training_deals,
            against=opponents(against),
            suite=suite,
            seed=seed,
            workers=workers,
            progress=bar.share,
        )
    print_result(result, as_json)


def exploit_command(
    game: GameName,
    agent: AgentName,
    minutes: Minutes = None,
    steps: Steps = None,
    out: Out = None,
    resume: Resume = False,
    changes: Changes = None,
    deals: Annotated[int | None, Option(help="Test deals for the gain. Default: 20,000.")] = None,
    search_deals: Annotated[
        int | None, Option(help="Test deals for a search, or 0 for none. Default: 800 games.")
    ] = None,
    network: Annotated[str | None, Option(help="The trained response's, as for train.")] = None,
    rule: Rules = None,
    seed: Annotated[int | None, Option(help="Seeds the training. Default: 0.")] = None,
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Measure what a best response gains: exactly in the two small games, else at least."""
    from pyragym.envs.games import parse_game
    from pyragym.train.settings.kinds import read_changes

    chosen = parse_game(game, rule or [])
    with progress_bar(f"exploiting on {chosen}") as bar:
        result = pyragym.exploit(
            chosen,
            agent,
            minutes=minutes,
            steps=steps,
            out=out,
            seed=seed,
            deals=deals,
            workers=workers,
            progress=bar.share,
            resume=resume,
            changes=read_changes(changes or []),
            network=network,
            search_deals=search_deals,
        )
    print_result(result, as_json)
