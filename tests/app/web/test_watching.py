"""Watching agents and replays, through the routes that the page calls."""

import concurrent.futures
import time

import pytest

import pyragym
from pyragym.envs.notation.replays import read_replays
from support.cli import ROOT
from support.web import FOLDER, Tab, cards_in, client, ok, refusal, seats

pytestmark = pytest.mark.slow

COUNTER = """
class Counter:
    turns = 0

    def __call__(self, view, rng):
        self.turns += 1
        return view.moves[self.turns % len(view.moves)]

def illegal(game):
    return lambda observations, masks: masks.argmin(axis=1)
"""


def watch(api, game, *agents, **form):
    name = ok(api.post("replays/watched", json={"game": game, "agents": agents, **form}))["name"]
    return f"replays/watched/{name}", list(read_replays(FOLDER / f"watched/{name}.jsonl"))


def test_agents_play_a_deal_as_they_do_in_eval(api):
    _, watched = watch(api, "pyramid", "random", "best", deal="7")
    pyragym.evaluate("pyramid", ["random", "best"], deal=7, record="games.jsonl")
    recorded = {each.players: each for each in read_replays("games.jsonl")}
    assert watched == [recorded["random",], recorded["best",]]


def test_an_opinion_has_the_agents_own_figures_or_names_the_judge_that_stands_in(api):
    path, (replay, _) = watch(api, "tripeaks", "best", "tips", deal="11")
    env = pyragym.make_env("tripeaks").unwrapped
    env.reset(options={"deal": 11})
    for action in replay.moves[:11]:
        env.step(action)
    view, best, tips = env.view(), *(pyragym.make_agent(n, "tripeaks") for n in ("best", "tips"))
    for number, agent in ((1, best), (2, tips)):
        opinion = ok(api.get(f"{path}/{number}/11/opinion"))
        assert (opinion["agent"], opinion["judge"], len(view.moves)) == (agent.name, "best", 5)
        for move in view.moves:
            expected = {
                "probability": agent.chances(view)[move.name],
                "value": best.values(view)[move.name],
            }
            assert opinion["moves"][str(move.action)] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("game", "agent"), [("tripeaks", "counter"), ("black-hole", "search"), ("golf", "clairvoyant")]
)
def test_an_agent_with_a_memory_agrees_with_its_own_game_in_any_order(here, game, agent):
    (here / "mine.py").write_text(COUNTER)
    api = client(agents=["counter=py:mine.py:Counter"])
    path, (replay,) = watch(api, game, agent, deal="2")
    for move in reversed(range(0, len(replay.moves), 3)):
        opinion = ok(api.get(f"{path}/1/{move}/opinion"))
        assert opinion["moves"][str(replay.moves[move])]["probability"] == 1
    assert opinion["sees_every_card"] == (agent == "clairvoyant")


def test_hidden_cards_and_other_seats_opinions_come_only_on_request(api):
    path, _ = watch(api, "tripeaks", "tips")
    counts = [
        len(cards_in(ok(api.get(f"{path}/1/0", params=asked)))) for asked in ({}, {"hidden": 1})
    ]
    assert counts == [11, 29] and "top first" not in api.get(f"{path}/1/0").text

    path, _ = watch(api, "drinking-bluff", "best")
    views = [{}, {"seat": 1}, {"seat": 1, "hidden": True}]
    first, second, all_seeing = (ok(api.get(f"{path}/1/0", params=asked)) for asked in views)
    assert [len(cards_in(frame)) for frame in (first, second, all_seeing)] == [5, 5, 31]
    assert len({*cards_in(first), *cards_in(second)}) == 9
    statuses = [api.get(f"{path}/1/0/opinion", params=asked).status_code for asked in views]
    assert statuses == [200, 400, 200]


@pytest.mark.parametrize("game", ["drinking-quick", "drinking-memory", "drinking-small"])
def test_every_position_at_a_table_has_its_choices_and_their_figures(api, game):
    path, (replay,) = watch(api, game, "mixed", deal="4", against="random")
    for move in range(0, len(replay.moves), 1 + len(replay.moves) // 8):
        choices = ok(api.get(f"{path}/1/{move}?hidden=true"))["table"]["question"]["choices"]
        judged = ok(api.get(f"{path}/1/{move}/opinion?hidden=true"))["moves"]
        assert [str(choice["action"]) for choice in choices] == list(judged)
        assert judged[str(replay.moves[move])]["probability"] > 0
    assert ok(api.get(f"{path}/1/{len(replay.moves)}"))["table"]["titles"]


def test_a_game_that_is_taken_over_goes_on_from_there_and_counts_as_aided(api):
    path, (replay,) = watch(api, "funnels", "best", deal="1")
    last = len(replay.moves)
    assert "step back" in refusal(api.post(f"{path}/1/{last}/take-over"))
    tab = Tab(api, name=ok(api.post(f"{path}/1/{last - 1}/take-over"))["name"])
    assert (tab.replay.moves, tab.replay.players) == (replay.moves[:-1], ("You",))
    solitaire = tab.step("play", action=replay.moves[-1])["solitaire"]
    assert (solitaire["is_won"], solitaire["stars"], solitaire["was_unaided"]) == (True, 0, False)


def test_whoever_takes_a_seat_over_is_shown_its_hand(api):
    path, _ = watch(api, "drinking-bluff", "best", against="honest")
    watched = ok(api.get(f"{path}/1/20?seat=2"))["table"]
    tab = Tab(api, name=ok(api.post(f"{path}/1/20/take-over?seat=2"))["name"])
    assert cards_in(tab.look()) == cards_in(watched["players"][2])
    assert tab.screen["table"]["turned"] == watched["turned"]
    assert tab.finish().replay.players == ("best", "honest", "You", "honest#3")


def test_a_file_opens_from_the_command_line_or_the_browser_a_page_at_a_time(here):
    (here / "mine.py").write_text(COUNTER)
    agents = ["tips", "policy:mine.py:illegal"]
    pyragym.evaluate("golf", agents, deals=20, record="games.jsonl")
    api = client(replays=["games.jsonl"])
    opened = ok(api.post("replays/opened", content=(here / "games.jsonl").read_bytes()))["name"]
    for path in ("replays/given/1", f"replays/opened/{opened}"):
        first, rest = ok(api.get(path)), ok(api.get(path, params={"skip": 30}))
        assert [game["number"] for game in first["games"] + rest["games"]] == list(range(1, 41))
        assert (first["has_more"], rest["has_more"]) == (True, False)
        assert [game["beside"][0][0] for game in first["games"][:3]] == [2, 1, 4]
        assert "illegal action" in ok(api.get(f"{path}/2/1"))["last_move"]
        ok(api.post(f"{path}/2/0/take-over"))
        assert "holds 40 games" in refusal(api.get(f"{path}/41"))
        assert "from 0 to 1" in refusal(api.get(f"{path}/2/2"))


def test_a_bad_line_hides_no_other_game(api, here):
    pyragym.evaluate("golf", "tips", deals=3, record="games.jsonl")
    one, two, three = (here / "games.jsonl").read_bytes().splitlines(keepends=True)
    wrong = two.replace(b'"payoffs":[', b'"payoffs":[9')
    lines = [b"my games\n", one, b"\xff\n", b"[]\n", wrong, b"\r\n", two, three[:-20]]
    name = ok(api.post("replays/opened", content=b"".join(lines)))["name"]
    games = ok(api.get(f"replays/opened/{name}"))["games"]
    assert [game["number"] for game in games if "fault" not in game] == [2, 6]
    assert len(games) == 7 and "payoff" not in games[4]["fault"]
    assert ok(api.get(f"replays/opened/{name}/6"))["title"] == "Golf · deal 1"


def test_games_are_paired_by_deal_and_seat_for_any_two_agents(here):
    pyragym.evaluate("drinking-bluff", ["odds", "liar"], deal=1, record="games.jsonl")
    pyragym.evaluate("drinking-bluff", "honest", deal=1, record="games.jsonl")
    games, api = list(read_replays("games.jsonl")), client(replays=["games.jsonl"])
    for entry, game in zip(ok(api.get("replays/given/1"))["games"], games, strict=True):
        others = {"odds", "liar", "honest"} - {game.players[game.seat]}
        assert sorted(player for _, player in entry["beside"]) == sorted(others)
        for number, player in entry["beside"]:
            assert (games[number - 1].seat, games[number - 1].players[game.seat]) == (
                game.seat,
                player,
            )
    assert ok(api.get("replays/given/1/1"))["players"] == ["odds", "tips", "tips#2", "tips#3"]


def test_no_agent_is_shown_or_played_under_anothers_name(here):
    (here / "mine.py").write_text(COUNTER)
    own = "py:mine.py:Counter"
    pyragym.evaluate("drinking-bluff", own, deal=1, baseline=own, record="games.jsonl")
    for agents, shown, seated in (([f"mine={own}"], "mine", own), ([], "best", "tips#4")):
        api = client(replays=["games.jsonl"], agents=agents)
        opinion = ok(api.get("replays/given/1/1/0/opinion"))
        assert (opinion["agent"], opinion["is_the_players"]) == (shown, bool(agents))
        tab = Tab(api, name=ok(api.post("replays/given/1/1/0/take-over?seat=1"))["name"])
        assert tab.replay.players[0] == seated

    tab = Tab(
        api, "drinking-bluff", players=seats("best=liar", "Ann"), rules={"rows": "3"}
    ).finish()
    assert ok(api.get(f"replays/played/{tab.name}/1/0/opinion"))["agent"] == "liar"


def test_a_policy_network_shows_its_probabilities_and_is_offered_only_for_its_game(here):
    api = client(agents=[f"mine={ROOT}/tests/stored/run-1-with-checkpoint"])
    offered = {entry["game"]: dict(entry["agents"]) for entry in ok(api.get("menu"))}
    assert "mine" in offered["tripeaks"] and "mine" not in offered["golf"]
    assert "liar" in offered["drinking-bluff"] and "liar" not in offered["drinking-quick"]
    path, (replay, _) = watch(api, "tripeaks", "mine", "best", deal="11")
    move = ok(api.get(f"{path}/1"))["choices"][0][0]
    opinion = ok(api.get(f"{path}/1/{move}/opinion"))
    shares = {int(action): each["probability"] for action, each in opinion["moves"].items()}
    assert (
        opinion["has_policy"]
        and min(shares.values()) > 0
        and sum(shares.values()) == pytest.approx(1)
    )
    assert opinion["plays"] == replay.moves[move] == max(shares, key=shares.get)
    assert not ok(api.get(f"{path}/2/{move}/opinion"))["has_policy"], "best has only values"


def test_the_costly_moves_are_those_that_give_up_most_by_the_experts_values(api):
    path, (replay, _) = watch(api, "tripeaks", "random", "best", deal="11")
    costly = ok(api.get(f"{path}/1/costly"))
    assert 1 <= len(costly) <= 5 and ok(api.get(f"{path}/2/costly")) == []
    for move in costly:
        moves = ok(api.get(f"{path}/1/{move}/opinion?agent=best"))["moves"]
        best = max(each["value"] for each in moves.values())
        assert best - moves[str(replay.moves[move])]["value"] >= 0.01


def test_a_file_that_holds_no_replay_is_refused_and_not_kept(api):
    assert refusal(api.post("replays/opened", content=b"7h 8d")).startswith("that file, line 1")
    assert not list(FOLDER.rglob("*.jsonl"))


def test_a_move_is_answered_while_agents_think(here):
    (here / "mine.py").write_text(
        "import pathlib, time\n"
        "def play(view, rng):\n"
        "    pathlib.Path('thinking').touch()\n"
        "    while not pathlib.Path('done').exists():\n"
        "        time.sleep(0.01)\n"
        "    return view.moves[0]\n"
    )
    with (
        client(agents=["slow=py:mine.py:play"]) as api,
        concurrent.futures.ThreadPoolExecutor(51) as pool,
    ):
        tab, form = Tab(api, "golf"), {"game": "golf", "agents": ["slow"], "deal": "1"}
        try:
            # More of them than the server has threads for its moves.
            thinkers = [pool.submit(api.post, "replays/watched", json=form) for _ in range(50)]
            while not (here / "thinking").exists():
                assert not thinkers[0].done()
                time.sleep(0.5)
            pool.submit(tab.go_on).result(timeout=60)
        finally:
            (here / "done").touch()
        assert len({ok(each.result())["name"] for each in thinkers}) == 1
