from typing import Annotated

from typer import Argument, Option

from pyragym.cli.arguments import Against, AgentName, GameName, Rules, Seed, opponents
from pyragym.cli.output import progress_bar, tell


def command(
    game: GameName,
    agent: AgentName,
    dataset: Annotated[str, Argument(metavar="DATASET", help="Such as pyragym/tripeaks-tips-v0.")],
    deals: Annotated[int, Option(help="How many deals.")] = 1000,
    against: Against = None,
    suite: Annotated[str, Option(help="training, validation, test or winnable.")] = "training",
    observation: Annotated[str, Option(help="float, compact, table or moves.")] = "float",
    values: Annotated[
        bool, Option("--values", help="Store the agent's chance of winning after each action too.")
    ] = False,
    rule: Rules = None,
    seed: Seed = 0,
) -> None:
    """Store an agent's games, masks included, as a Minari dataset."""
    from pyragym.envs.games import parse_game
    from pyragym.eval.export.datasets import export_dataset

    chosen = parse_game(game, rule or [])
    with progress_bar(f"exporting {chosen}") as bar:
        stored = export_dataset(
            chosen,
            agent,
            dataset,
            deals,
            against=opponents(against),
            suite=suite,
            observation=observation,
            values=values,
            seed=seed,
            progress=bar.count,
        )
    tell(f"Stored {stored.total_episodes:,} episodes in {stored.storage.data_path}")
