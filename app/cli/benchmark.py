from typing import Annotated

from typer import Argument, Option

from pyragym.cli.arguments import AsJson, Ray, Workers
from pyragym.cli.output import print_result, progress_bar, tell


def command(
    agent: Annotated[
        str,
        Argument(
            metavar="AGENT",
            help="Any agent that 'eval' takes. It may hold {game}, {seed} and {track}.",
        ),
    ],
    seeds: Annotated[
        int | None, Option(help="How many. Default: 5 if AGENT holds {seed}, and else 1.")
    ] = None,
    track: Annotated[
        list[str] | None,
        Option(
            metavar="NAME", help="solitaire, memory, levels or bluff. Repeatable. Default: all."
        ),
    ] = None,
    quick: Annotated[
        bool, Option("--quick", help="Play a twentieth of the deals. Not citable.")
    ] = False,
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

    folder = out or usual_folder(agent, quick)
    with progress_bar("benchmarking") as bar:
        # So that SIGTERM stops the workers in good order, as Ctrl-C does.
        result = interruptible(
            lambda: benchmark(
                agent,
                seeds,
                track or None,
                quick=quick,
                name=name,
                out=folder,
                workers=workers,
                ray=ray,
                progress=bar.share,
            )
        )
    tell(f"The result is in {folder}, with table.md, table.tex and report.html")
    print_result(result, as_json)
