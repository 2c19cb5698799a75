from pyragym.cli.arguments import (
    Against,
    AsJson,
    Deals,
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
    from pyragym.eval.tips.study import study_tips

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
