"""The web app as tests drive it: inside the test process, or as the real command."""

import contextlib
import json
import subprocess
import sys
from pathlib import Path

from fastapi.testclient import TestClient

from pyragym.envs.notation.replays import read_replays
from pyragym.web.application import load_api, make_application
from pyragym.web.guard import Access
from support.tables import table_deck

FOLDER = Path("replays/web")


def client(replays=(), agents=(), access=None):
    """A server that has just started, in the working folder."""
    application = make_application(load_api(FOLDER, replays, agents), access or Access())
    return TestClient(application, base_url="http://localhost:8731/api")


def ok(response):
    assert response.status_code == 200, response.text
    return response.json()


def refusal(response, status=400):
    assert response.status_code == status, response.text
    return response.json()["error"]


def seats(*entries):
    """Each is a person's name, or NAME=AGENT."""
    pairs = (entry.partition("=")[::2] for entry in entries)
    return [{"name": name, "agent": agent or None} for name, agent in pairs]


class Tab:
    """One game, as a tab of the browser has it."""

    def __init__(self, api, game=None, name=None, **form):
        if "players" in form:
            form["rules"] = {"players": str(len(form["players"])), **form.get("rules", {})}
        self.api, self.name = (
            api,
            name or ok(api.post("games", json={"game": game, **form}))["name"],
        )
        self.screen = ok(self.get())

    @property
    def file(self):
        return FOLDER / "played" / f"{self.name}.jsonl"

    @property
    def replay(self):
        (replay,) = read_replays(self.file)
        return replay

    def get(self, what=""):
        return self.api.get(f"games/{self.name}/{what}".rstrip("/"))

    def post(self, what, **content):
        content = {"revision": self.screen["revision"], **content}
        return self.api.post(f"games/{self.name}/{what}", json=content)

    def step(self, what, **content):
        self.screen = ok(self.post(what, **content))
        return self.screen

    def look(self):
        return self.step("look")["secret_cards"]

    def go_on(self, choice=0):
        """Whatever the screen asks for, with the first of its choices unless another is given."""
        if "solitaire" in self.screen:
            return self.step("play", action=self.screen["solitaire"]["moves"][choice]["action"])
        table = self.screen["table"]
        if table["secret"] or not (question := table["question"]):
            return self.step("hide" if table["secret"] else "turn")
        return self.step(
            "answer", actions=[question["choices"][choice]["action"]] * question["count"]
        )

    def finish(self, choice=0):
        while not self.screen["is_over"]:
            self.go_on(choice)
        return self


def redeal(file, hands, flips):
    """Swap a new game's deal for one with these hands and flips."""
    content = json.loads(file.read_text())
    del content["deal"]
    content |= {"deck": " ".join(table_deck(hands, flips)), "moves": [], "payoffs": None}
    file.write_text(json.dumps(content))


def cards_in(content):
    """The name of every card whose face is drawn in a reply."""
    if isinstance(content, dict):
        own = [content["rank"] + content["suit"]] if "rank" in content else []
        return own + cards_in(list(content.values()))
    return (
        [card for part in content for card in cards_in(part)] if isinstance(content, list) else []
    )


@contextlib.contextmanager
def running(folder, *arguments):
    """The command, whose process has the `address` that it printed."""
    command = [sys.executable, "-m", "pyragym", "web", "--no-browser", "--port", "0", *arguments]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            process.address = process.stdout.readline().split()[-1]
            yield process
        finally:
            process.kill()
