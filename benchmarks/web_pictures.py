"""Take the README's two screenshots: python benchmarks/web_pictures.py."""

import io
import shutil
from pathlib import Path

from PIL import Image
from playwright.sync_api import Browser, Page, sync_playwright
from web_speed import server

IMAGES = Path(__file__).parents[1] / "docs/images"
PLAYERS = [{"name": "Ann"}, {"name": "Bob"}, {"name": "Cat"}, {"name": "Robo", "agent": "best"}]
PHONE, GAP = (360, 700), 20


def screenshot(page: Page) -> Image.Image:
    page.wait_for_timeout(1000)  # until the cards have stopped
    return Image.open(io.BytesIO(page.screenshot()))


def start(page: Page, address: str, path: str, **form: object) -> str:
    return str(page.request.post(f"{address}api/{path}", data=form, timeout=0).json()["name"])


def two_agents(browser: Browser, address: str) -> Image.Image:
    page = browser.new_page(viewport={"width": 1120, "height": 790})
    form = {"game": "tripeaks", "deal": "27", "agents": ["best", "tips"]}
    page.goto(f"{address}#/replay/watched/{start(page, address, 'replays/watched', **form)}/1-2")
    page.get_by_text("Where they part").click()
    page.get_by_text("Moves for tips").wait_for()
    return screenshot(page)


def three_phones(browser: Browser, address: str) -> Image.Image:
    page = browser.new_page(viewport={"width": PHONE[0], "height": PHONE[1]}, color_scheme="dark")
    page.set_default_timeout(120_000)  # a hint may have to be compiled

    def press(*names: str) -> None:
        for name in names:
            page.get_by_role("button", name=name).first.click()
            page.wait_for_timeout(600)

    page.goto(f"{address}#/game/{start(page, address, 'games', game='pyramid', deal='3')}")
    press("9 of hearts", "4 of spades")
    page.get_by_text("moves: 1").wait_for()
    press("Hint")
    page.get_by_text("Hint: ").wait_for()
    screens = [screenshot(page)]

    name = start(page, address, "games", game="drinking-bluff", players=PLAYERS, deal="8")
    page.goto(f"{address}#/game/{name}")
    press(*["Show", "hide"] * 3, "First card", "Ann claims")
    screens.append(screenshot(page))
    press("against Cat", "Call", "slot 2")
    screens.append(screenshot(page))

    sheet = Image.new("RGB", (3 * PHONE[0] + 2 * GAP, PHONE[1]), "white")
    for index, screen in enumerate(screens):
        sheet.paste(screen, (index * (PHONE[0] + GAP), 0))
    return sheet


with server() as address, sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    for name, take in (("web-watch", two_agents), ("web-phones", three_phones)):
        take(browser, address).save(IMAGES / f"{name}.png", optimize=True)
