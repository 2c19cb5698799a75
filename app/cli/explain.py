from typing import Annotated

from typer import Option

from pyragym.cli.arguments import (
    Against,
    AgentName,
    AsJson,
    GameName,
    Rules,
    Seed,
    Suite,
    Workers,
    opponents,
)
from pyragym.cli.output import print_result, progress_bar


def command(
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
