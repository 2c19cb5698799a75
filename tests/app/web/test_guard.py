"""Who is answered, and what a browser may ask for."""

import json
import re

import pytest

import pyragym
from pyragym.envs.notation.replays import Replay
from pyragym.web.guard import Access
from support.cli import ROOT, cli_error
from support.levels import GATES
from support.web import Tab, client, ok, refusal, seats

PAGE = "http://localhost:8731/"


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "example.com:8731"},
        {"host": "localhost.example.com"},
        {"host": "192.0.2.7:8731"},
        {"host": "example.com@localhost"},
        {"origin": "http://example.com"},
        {"origin": "http://localhost:9000"},
        {"origin": "https://localhost:8731"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
    ],
    ids=str,
)
def test_a_request_under_another_name_or_from_another_page_is_refused(api, headers):
    refusal(api.get("menu", headers=headers), 403)
    refusal(api.post("games", json={"game": "golf"}, headers=headers), 403)
    assert ok(api.get("games")) == []


@pytest.mark.parametrize("host", ["localhost:8731", "127.0.0.1:9000", "[::1]:8731"])
def test_its_own_page_is_answered_under_any_name_of_loopback(api, host):
    headers = {"host": host, "origin": f"http://{host}", "sec-fetch-site": "same-origin"}
    assert ok(api.get("games", headers=headers)) == []


def test_with_a_host_nothing_is_served_before_the_token_is_shown(here):
    api = client(access=Access("0.0.0.0", "sesame"))
    for address in (PAGE, f"{PAGE}main.js", "menu", f"{PAGE}?token=wrong", f"{PAGE}?token=é"):
        assert "scan its code" in refusal(api.get(address), 401)
    welcome = api.get(f"{PAGE}?token=sesame")
    assert "<title>pyragym" in welcome.text and str(welcome.url) == PAGE
    assert "httponly" in welcome.history[0].headers["set-cookie"].lower()
    assert ok(api.get("games", headers={"host": "192.0.2.7:8731"})) == []
    refusal(api.get("games", headers={"host": "example.com:8731"}), 403)


@pytest.mark.parametrize(
    ("access", "host"),
    [
        (Access("lab.test", "sesame"), "lab.test"),
        (Access("lab.test", "sesame", "https://lab.test"), "lab.test"),
        (Access("lab.test", "sesame", "https://lab.test"), "localhost:8731"),
    ],
)
def test_behind_a_proxy_only_its_own_page_is_answered(here, access, host):
    api, cookie = client(access=access), f"pyragym-{host.partition(':')[2] or None}=sesame"
    own = {"host": host, "origin": "https://lab.test", "sec-fetch-site": "same-origin"}

    def status(**changes):
        headers = own | {"cookie": cookie} | changes
        return api.post("games", json={"game": "golf"}, headers=headers).status_code

    assert (status(), status(cookie="")) == (200, 401)
    for origin in ("https://lab.test:444", "https://lab.test.example.com", "https://example.com"):
        assert status(origin=origin) == 403
    assert status(host="example.com") == status(**{"sec-fetch-site": "same-site"}) == 403


def test_a_request_has_a_limited_size(api):
    form = json.dumps({"game": "level", "drawing": "o" + " " * 2**15}).encode()
    for content in (form, iter([form])):  # with its length stated, and without
        headers = {"content-type": "application/json"}
        assert api.post("games", content=content, headers=headers).status_code == 413
    statuses = [api.post("replays/opened", content=b" " * 2**n).status_code for n in (20, 24)]
    assert statuses == [400, 413]


def test_the_page_names_no_other_host_and_never_writes_html(api):
    assert "default-src 'self'" in api.get(PAGE).headers["content-security-policy"]
    sources = [path.read_text("utf-8") for path in (ROOT / "app/web/static").rglob("*.*")]
    addresses = {found for text in sources for found in re.findall(r"https?://[^\"]*", text)}
    assert addresses == {"http://www.w3.org/2000/svg"}
    assert not any(re.search(r"(inner|outer|Adjacent)HTML", text) for text in sources)
    assert api.get(f"{PAGE}docs").status_code == 404


@pytest.mark.parametrize(
    "agent", ["py:mine.py:play", "search:guide=py:mine.py:play", "search:100000", ".", "search"]
)
def test_a_browser_cannot_name_code_or_a_file_as_an_agent(api, here, agent):
    (here / "mine.py").write_text("open('ran', 'w')\ndef play(view, rng): return view.moves[0]")
    table = {"game": "drinking-bluff", "rules": {"players": "2"}}
    watched = ok(api.post("replays/watched", json=table | {"agents": ["tips"]}))["name"]
    for response in (
        api.post("games", json=table | {"players": seats("Ann", f"Bob={agent}")}),
        api.post("replays/watched", json=table | {"agents": [agent]}),
        api.post("replays/watched", json=table | {"agents": ["tips"], "against": agent}),
        api.get(f"replays/watched/{watched}/1/0/opinion", params={"agent": agent}),
    ):
        assert "unknown agent" in refusal(response)

    replay = Replay(pyragym.make_game("drinking-bluff", players=2), 1, (agent, agent))
    opened = ok(api.post("replays/opened", content=replay.to_line()))["name"]
    assert ok(api.get(f"replays/opened/{opened}/1/0/opinion"))["agent"] == "best"
    Tab(api, name=ok(api.post(f"replays/opened/{opened}/1/0/take-over"))["name"]).go_on()
    assert not (here / "ran").exists()


def test_a_browser_cannot_name_a_file_as_a_level_or_a_replay(api, here):
    line = Replay(pyragym.make_game(GATES), 1, ("Ann",)).to_line()
    assert "unknown game" in refusal(api.post("games", json={"game": str(GATES)}))
    assert "line 1" in refusal(api.post("games", json={"game": "level", "drawing": str(GATES)}))
    form = {"game": "wall", "rules": {"layout": str(GATES)}}
    assert "unknown option" in refusal(api.post("games", json=form))
    naming = json.loads(line)
    naming["options"]["layout"] = str(GATES)
    assert "must be the drawing" in refusal(api.post("replays/opened", json=naming))

    ok(api.post("replays/opened", content=line))
    (here / "replays/web/private.jsonl").write_text(line)
    for path in ("opened/..%2Fprivate", "opened/..%5Cprivate", "given/private", "..%2Fweb/private"):
        assert api.get(f"replays/{path}").status_code in (404, 422)


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["--agent", "best"], "write --agent LABEL=AGENT"),
        (["--agent", "search:guide=best"], "write --agent LABEL=AGENT"),
        (["--agent", "solid=tips"], "already an agent called solid"),
        (["--agent", "a=tips", "--agent", "a=best"], "already an agent called a"),
        (["--agent", "mine=runs/none"], "unknown agent 'runs/none'"),
        (["none.jsonl"], "cannot read none.jsonl"),
        (["--host", "ftp://lab.test"], "write a proxy's address"),
        (["-"], "cannot watch standard input"),
    ],
)
def test_the_command_refuses_bad_arguments_before_it_listens(here, arguments, reason):
    assert reason in cli_error("web", "--no-browser", *arguments)
