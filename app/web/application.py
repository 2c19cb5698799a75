"""The server's parts put together, and the way that it reports an error."""

import mimetypes
import traceback
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles

from pyragym.agents.core.answers import AgentFailure
from pyragym.envs.compiled.jit import is_compiling
from pyragym.envs.errors import UserError
from pyragym.web import playing, watching
from pyragym.web.guard import Access, Guard
from pyragym.web.site import Reply, Site
from pyragym.web.store import NotFound, Stale

_STATIC = Path(__file__).with_name("static")
_MOST_BYTES = 2**15  # in a request, unless its route allows more
_STATUSES = {NotFound: 404, Stale: 409, UserError: 400, AgentFailure: 500, OSError: 500}


def make_application(site: Site, access: Access) -> FastAPI:
    # The pages of OpenAPI would load scripts from another host.
    application = FastAPI(openapi_url=None, max_body_size=_MOST_BYTES)
    application.state.site = site
    application.add_middleware(Guard, access=access)
    for kind in (*_STATUSES, RequestValidationError):
        application.add_exception_handler(kind, _report)
    application.add_api_route("/api/status", _status)
    application.include_router(playing.router, prefix="/api")
    application.include_router(watching.router, prefix="/api")
    mimetypes.add_type("text/javascript", ".js")  # the registry of Windows may say otherwise
    application.mount("/", StaticFiles(directory=_STATIC, html=True, follow_symlink=True))
    return application


async def _status() -> Reply:
    return Reply({"is_compiling": is_compiling()})


async def _report(_request: Request, error: Exception) -> Reply:
    if isinstance(error, RequestValidationError):
        fault = error.errors()[0]
        return Reply({"error": f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}"}, 422)
    if isinstance(error, AgentFailure):
        # Its message has the position as the agent saw it, so it is for the terminal alone.
        traceback.print_exception(error)
        return Reply({"error": "an agent failed; the terminal of pyragym web says why"}, 500)
    status = next(status for kind, status in _STATUSES.items() if isinstance(error, kind))
    return Reply({"error": str(error)}, status)
