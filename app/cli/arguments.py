"""Arguments that several commands share."""

from typing import Annotated

from typer import Argument, Option

GameName = Annotated[
    str,
    Argument(
        metavar="GAME", help="A preset from 'pyragym games', a level file, or a folder of them."
    ),
]
AgentName = Annotated[str, Argument(metavar="AGENT", help="Any agent that 'eval' takes.")]
Rules = Annotated[
    list[str] | None,
    Option("--rule", metavar="KEY=VALUE", help="Change an option of the preset. Repeatable."),
]
Deals = Annotated[int | None, Option(help="How many deals. The default suits the game.")]
ChosenDeals = Annotated[
    list[str] | None,
    Option(
        "--deal", metavar="N", help="A deal number, pysol:N, or a range such as 1-9. Repeatable."
    ),
]
Suite = Annotated[
    str, Option(help="test or winnable; for tuning, validation or winnable-validation.")
]
Seed = Annotated[int, Option(help="Seeds the agents' own random choices.")]
Workers = Annotated[int | None, Option(help="How many work at once. Default: one a core.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON instead of text.")]
Minutes = Annotated[float | None, Option(help="How long to train. The default suits the game.")]
Steps = Annotated[int | None, Option(help="Train for this many decisions instead: repeatable.")]
Out = Annotated[str | None, Option(metavar="DIR", help="The run folder. Default: runs/GAME-N.")]
Resume = Annotated[
    bool, Option("--resume", help="Go on with the run in --out, or else the latest of GAME.")
]
Changes = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="Change a setting of the learner. Repeatable."),
]
Ray = Annotated[
    str | None,
    Option(metavar="ADDRESS", help="Run on this Ray cluster, such as auto or HOST:6379."),
]
Against = Annotated[
    list[str] | None,
    Option(metavar="AGENT", help="Who sits in the other seats: give it once, or once for each."),
]


def opponents(against: list[str] | None) -> str | list[str] | None:
    """A single name stands for all the other seats."""
    return against[0] if against and len(against) == 1 else against or None
