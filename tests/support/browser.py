"""A person at a real browser, who notices what is wrong with a screen."""

import math
import re
import time

from playwright.sync_api import expect

from pyragym.envs.notation.replays import read_replays
from support.web import FOLDER

_BETWEEN_TAPS = 0.5  # seconds; any sooner on one spot is a double tap
_JARGON = re.compile(
    r"payoff|\w=(?:true|false|\d)|\b(?:drinking|pyramid|golf|tripeaks|klondike)-[a-z]+"
)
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

_QUICK_TAPS = """async (element, [times, milliseconds]) => {
  const box = element.getBoundingClientRect();
  const spot = { clientX: box.x + box.width / 2, clientY: box.y + box.height / 3 };
  for (let tap = 0; tap < times; tap++) {
    const button = document.elementFromPoint(spot.clientX, spot.clientY).closest("button:enabled");
    button?.dispatchEvent(new MouseEvent("click", { ...spot, detail: 1, bubbles: true }));
    await new Promise((resolve) => setTimeout(resolve, milliseconds));
  }
}"""


class Person:
    def __init__(self, page, server):
        self.page, self.server, self.faults = page, server, []
        self._is_on_phone, self.taps = page.viewport_size["width"] < 900, 0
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

    def slow_down(self, milliseconds):
        network = self.page.context.new_cdp_session(self.page)
        network.send("Network.enable")
        speeds = {"downloadThroughput": -1, "uploadThroughput": -1}
        conditions = {"offline": False, "latency": milliseconds, **speeds}
        network.send("Network.emulateNetworkConditions", conditions)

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
        self._last_tap, self.taps = (spot, time.monotonic()), self.taps + 1

    def drag(self, card, target):
        """With a finger on a phone, and otherwise with the mouse."""
        time.sleep(_BETWEEN_TAPS)  # until the cards have stopped sliding
        boxes = card.bounding_box(), target.bounding_box()
        start, end = ({"x": b["x"] + b["width"] / 2, "y": b["y"] + b["height"] / 4} for b in boxes)
        if not self._is_on_phone:
            self.page.mouse.move(**start)
            self.page.mouse.down()
            self.page.mouse.move(**end, steps=4)
            return self.page.mouse.up()
        screen = self.page.context.new_cdp_session(self.page)
        for kind, points in (("touchStart", [start]), ("touchMove", [end]), ("touchEnd", [])):
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
            time.sleep(0.2)  # or it is a fling, and Chromium takes the next tap to stop that
        return None

    def tap_quickly(self, target, times, milliseconds):
        """On one spot, whatever comes to be there. The page's own timer spaces the taps."""
        element = self.button(target) if isinstance(target, str) else target
        expect(element).to_be_enabled()
        time.sleep(_BETWEEN_TAPS)
        element.evaluate(_QUICK_TAPS, [times, milliseconds])

    def step(self, target):
        """Tap what takes a step in a game, and wait until its reply has been drawn."""
        (self.button(target) if isinstance(target, str) else target).wait_for()
        before = self.page.inner_text("main")
        self.tap(target)
        has_changed = "(before) => document.querySelector('main').innerText !== before"
        self.page.wait_for_function(has_changed, arg=before)

    def sees(self, text):
        """It also checks the whole screen."""
        expect(self.page.get_by_text(text).locator("visible=true").first).to_be_visible()
        assert self.faults + self.page.evaluate(_FAULTS) == []
        assert not _JARGON.search(self.page.inner_text("body"))

    def has_in_view(self, *targets):
        """Whole, and without scrolling."""
        for each in targets:
            element = self.button(each) if isinstance(each, str) else each
            expect(element).to_be_in_viewport(ratio=0.99, timeout=10_000)


def deal(person, family, number, variant=None):
    page = person.page
    person.open()
    page.get_by_role("radio", name=family).check()
    if variant:
        page.get_by_label("Variant").select_option(variant)
    page.get_by_label("Deal number").fill(str(number))
    person.sees("Play a solitaire")
    person.tap("Deal")
    person.sees("moves: 0")


def saved(person):
    (replay,) = read_replays(FOLDER / "played" / f"{person.page.url.rpartition('/')[2]}.jsonl")
    return replay
