"""What is served: the page at once, and the games when their rules have been loaded."""

import asyncio
import gc
import mimetypes
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from starlette.applications import Starlette
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

from pyragym.envs.errors import import_extra
from pyragym.web.guard import Access, Guard

_STATIC = Path(__file__).with_name("static")


def load_api(folder: Path, replays: Sequence[str], labelled: Sequence[str]) -> Future[ASGIApp]:
    """On a thread, since its imports take over a second, in which a browser can start."""

    def load() -> ASGIApp:
        gc.disable()
        try:
            import_extra("fastapi", "web")
            from pyragym.web.api import make_api
            from pyragym.web.site import Site
        finally:
            # Scanning all that was imported for garbage would now and then keep a move waiting.
            gc.freeze()
            gc.enable()
        return make_api(Site(folder, replays, labelled))

    return ThreadPoolExecutor(1).submit(load)


def make_application(api: Future[ASGIApp], access: Access) -> ASGIApp:
    async def once_loaded(scope: Scope, receive: Receive, send: Send) -> None:
        loaded = await asyncio.wrap_future(api)
        await loaded(scope, receive, send)

    mimetypes.add_type("text/javascript", ".js")  # the registry of Windows may say otherwise
    page = StaticFiles(directory=_STATIC, html=True, follow_symlink=True)
    return Guard(Starlette(routes=[Mount("/api", once_loaded), Mount("/", page)]), access)
