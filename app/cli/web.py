from typing import Annotated

from typer import Argument, Option


def command(
    replays: Annotated[
        list[str] | None, Argument(metavar="REPLAYS", help="Files of games to watch.")
    ] = None,
    port: Annotated[
        int | None,
        Option(metavar="N", min=0, max=65535, help="Default: 8731, or any that is free."),
    ] = None,
    host: Annotated[
        str | None,
        Option(
            metavar="ADDRESS",
            help="Let in others with the token: 0.0.0.0 for any network, or a proxy's https://NAME.",
        ),
    ] = None,
    no_browser: Annotated[
        bool, Option("--no-browser", help="Only print the address of the page.")
    ] = False,
    agent: Annotated[
        list[str] | None,
        Option(metavar="LABEL=AGENT", help="Offer any agent that 'eval' takes. Repeatable."),
    ] = None,
) -> None:
    """Play, watch and compare in a browser."""
    from pyragym.envs.errors import import_extra

    for module in ("segno", "starlette", "uvicorn"):
        import_extra(module, "web")
    from pyragym.web.server import serve

    serve(replays or [], agent or [], host, port, opens_browser=not no_browser)
