"""The routes put together, and the way that they report an error."""

import traceback

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError

from pyragym.agents.core.answers import AgentFailure
from pyragym.envs.compiled.jit import is_compiling
from pyragym.envs.errors import UserError
from pyragym.web import playing, watching
from pyragym.web.site import Reply, Site
from pyragym.web.store import NotFound, Stale
from pyragym.web.words import in_plain_words

_MOST_BYTES = 2**15  # in a request, unless its route allows more
_STATUSES = {NotFound: 404, Stale: 409, UserError: 400, AgentFailure: 500, OSError: 500}


def make_api(site: Site) -> FastAPI:
    # The pages of OpenAPI would load scripts from another host.
    api = FastAPI(openapi_url=None, max_body_size=_MOST_BYTES)
    api.state.site = site
    for kind in (*_STATUSES, RequestValidationError):
        api.add_exception_handler(kind, _report)
    api.add_api_route("/status", _status)
    api.include_router(playing.router)
    api.include_router(watching.router)
    return api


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
    return Reply({"error": in_plain_words(str(error))}, status)
