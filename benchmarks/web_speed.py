"""How soon `pyragym web` shows its page, and how fast it answers a move. Run it twice: the first
run may compile.

    python benchmarks/web_speed.py
"""

import contextlib
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from typing import Any

import httpx2
import numpy as np
from playwright.sync_api import sync_playwright

STARTS, GAMES = 15, 5
TABLE = [{"name": "Ann"}, *({"name": f"Agent {n}", "agent": "best"} for n in range(7))]
FORMS: dict[str, dict[str, Any]] = {
    "tripeaks": {"game": "tripeaks"},
    "tuts-tomb": {"game": "tuts-tomb"},
    "castle": {"game": "castle"},
    "bluff, beside seven `best`": {
        "game": "drinking-bluff",
        "players": TABLE,
        "rules": {"players": "8"},
    },
}


@contextlib.contextmanager
def server() -> Iterator[str]:
    command = [sys.executable, "-m", "pyragym", "web", "--no-browser", "--port", "0"]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process,
    ):
        assert process.stdout
        try:
            yield process.stdout.readline().split()[-1]
        finally:
            process.kill()


def time_the_page() -> None:
    """In a browser that is already running."""
    laps = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for _ in range(STARTS):
            page, times = browser.new_page(), [time.perf_counter()]
            with server() as address:
                for _ in range(2):
                    page.goto(address)
                    times.append(time.perf_counter())
                    page.wait_for_function("() => document.querySelector('form')")
                    times.append(time.perf_counter())
            laps.append([times[1] - times[0], times[2] - times[0], times[4] - times[2]])
            page.close()
    titles = "From the command to the page", "To its first form", "The form, from a running server"
    for title, seconds in zip(titles, np.transpose(laps), strict=True):
        print(f"{title}: {np.median(seconds):.1f} s ({seconds.min():.1f} to {seconds.max():.1f})")


def time_moves(client: httpx2.Client, form: dict[str, Any]) -> list[float]:
    """Of a whole game, in milliseconds. A solitaire removes cards whenever it can."""
    path = f"games/{client.post('games', json=form).json()['name']}"
    screen, times = client.get(path).json(), []
    while not screen["is_over"]:
        table, content = screen.get("table"), {"revision": screen["revision"]}
        if table is None:
            step, content["action"] = "play", screen["solitaire"]["moves"][0]["action"]
        elif table["secret"] or not table["question"]:
            step = "hide" if table["secret"] else "turn"
        else:
            step, content["actions"] = "answer", [table["question"]["choices"][-1]["action"]]
        began = time.perf_counter()
        screen = client.post(f"{path}/{step}", json=content).raise_for_status().json()
        times.append(1000 * (time.perf_counter() - began))
    return times


def ask_for_hints(address: str, preset: str, is_done: threading.Event) -> None:
    with httpx2.Client(base_url=f"{address}api/", timeout=None) as client:
        path = f"games/{client.post('games', json={'game': preset, 'deal': '1'}).json()['name']}"
        client.post(f"{path}/ask-for-hint", json={"revision": 0})
        while not is_done.is_set():
            client.get(f"{path}/hint").raise_for_status()


def report(title: str, times: list[float]) -> None:
    median, high, most = np.percentile(times, [50, 99, 100])
    print(f"| {title} | {len(times)} | {median:.0f} | {high:.0f} | {most:.0f} |")


def main() -> None:
    time_the_page()
    print("| Game | Moves | Median ms | 99th percentile | Slowest |")
    with server() as address, httpx2.Client(base_url=f"{address}api/", timeout=None) as client:

        def play(form: dict[str, Any], games: int = GAMES) -> list[float]:
            return [each for _ in range(games) for each in time_moves(client, form)]

        for title, form in FORMS.items():
            report(title, play(form))
        for preset in ("golf", "pyramid-redeal"):
            is_done = threading.Event()
            hinting = threading.Thread(target=ask_for_hints, args=(address, preset, is_done))
            hinting.start()
            report(f"tripeaks, during hints in {preset}", play(FORMS["tripeaks"], 4 * GAMES))
            is_done.set()
            hinting.join()


if __name__ == "__main__":
    main()
