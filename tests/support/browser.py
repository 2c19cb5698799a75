"""A person at a real browser, who notices what is wrong with a screen."""

import math
import time

from playwright.sync_api import expect

_BETWEEN_TAPS = 0.35  # seconds; any sooner on one spot is a double tap
_FAULTS = """() => {
  const shown = (kinds) => [...document.querySelectorAll(kinds)].filter((e) => e.checkVisibility());
  const ownText = (e) => e.matches("a, button") && e.innerText;
  const lacksLabel = (e) => !(e.ariaLabel || e.labels?.[0]?.innerText || ownText(e));
  const spills = (e) => e.scrollWidth > e.clientWidth + 1;
  return [
    ...shown("a, button, input, select, textarea").filter(lacksLabel).map((e) => e.outerHTML),
    ...shown("html, .board-frame").filter(spills).map((e) => `${e.className} is too wide`),
  ];
}"""


class Person:
    def __init__(self, page, server):
        self.page, self.server, self.faults = page, server, []
        self._is_on_phone = page.viewport_size["width"] < 600
        self._last_tap = (-100, -100), 0.0
        page.on("pageerror", lambda error: self.faults.append(error.message))
        page.on("console", self._note_violation)
        page.on("request", self._note_other_host)

    def _note_violation(self, message):
        if "Content Security Policy" in message.text:
            self.faults.append(message.text)

    def _note_other_host(self, request):
        if not request.url.startswith(self.server.address):
            self.faults.append(f"a request to {request.url}")

    def open(self, screen=""):
        self.page.goto(f"{self.server.address}#/{screen}")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def tap(self, target):
        """A button by its name, or any element. A card is tapped on the half that shows."""
        element = self.button(target) if isinstance(target, str) else target
        element.scroll_into_view_if_needed()
        box, (last_spot, when) = element.bounding_box(), self._last_tap
        position = {"x": box["width"] / 2, "y": box["height"] / 3}
        spot = box["x"] + position["x"], box["y"] + position["y"]
        if math.dist(spot, last_spot) < 100:
            time.sleep(max(0, when + _BETWEEN_TAPS - time.monotonic()))
        (element.tap if self._is_on_phone else element.click)(position=position)
        self._last_tap = spot, time.monotonic()

    def step(self, target):
        """Tap what takes a step in a game, and wait until its reply has been drawn."""
        before = self.page.inner_text("main")
        self.tap(target)
        has_changed = "(before) => document.querySelector('main').innerText !== before"
        self.page.wait_for_function(has_changed, arg=before)

    def sees(self, text):
        """It also checks the whole screen."""
        expect(self.page.get_by_text(text).locator("visible=true").first).to_be_visible()
        assert self.faults + self.page.evaluate(_FAULTS) == []
