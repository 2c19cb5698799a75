from typing import Annotated

from typer import Argument, Exit, Option

from pyragym.cli.arguments import AsJson, Ray, Workers
from pyragym.cli.output import complain, print_result, progress_bar, tell


def command(
    file: Annotated[str, Argument(metavar="FILE.toml", help="Games, settings and seeds.")],
    out: Annotated[
        str | None, Option(metavar="DIR", help="Default: the file's own out, or runs/FILE.")
    ] = None,
    workers: Workers = None,
    ray: Ray = None,
    as_json: AsJson = False,
) -> None:
    """Train games x settings x seeds, skipping what is finished, and compare across seeds."""
    from pyragym.envs.signals import interruptible
    from pyragym.train import sweep

    with progress_bar("sweeping", "runs") as bar:
        # So that SIGTERM stops the workers in good order, as Ctrl-C does.
        summary = interruptible(
            lambda: sweep(file, out=out, workers=workers, ray=ray, progress=bar.count)
        )
    tell(f"Trained {summary['trained']} new runs. The sweep is in {summary['out']}")
    print_result(summary, as_json)
    if failed := len(summary["failed"]):
        raise Exit(complain(f"{failed} of the runs failed; another call tries them again", 1))
