import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from support.browser import Person
from support.web import running

PATIENCE_MS = 180_000  # a game's rules may have to be compiled
SCREENS = {
    "phone": {
        "viewport": {"width": 360, "height": 640},
        "has_touch": True,
        "is_mobile": True,
        "color_scheme": "dark",
    },
    "desktop": {"viewport": {"width": 1280, "height": 800}},
}


@pytest.fixture(scope="session")
def chromium():
    program = os.environ.get("PYRAGYM_CHROMIUM") or shutil.which("chromium")
    assert program, "install Chromium, or set PYRAGYM_CHROMIUM to its path"
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(params=SCREENS)
def person(request, chromium, here):
    with running(here) as server, chromium.new_context(**SCREENS[request.param]) as context:
        context.set_default_timeout(PATIENCE_MS)
        yield Person(context.new_page(), server)
