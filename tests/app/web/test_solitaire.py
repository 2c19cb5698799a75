"""Solitaires in the browser, through the routes that the page calls."""

import concurrent.futures
import contextlib
import itertools
import json
import re
import shutil

import pytest

import pyragym
from pyragym.agents.planning.solver import solve_state
from pyragym.envs.core.scene import printed_name
from pyragym.envs.plug_ins import PRESETS
from pyragym.web import ladder, record, store, words
from pyragym.web.menu import GameChoice
from support.cli import ROOT, cli
from support.games import SOLITAIRES
from support.levels import EXAMPLES
from support.web import FOLDER, Tab, cards_in, client, ok, refusal

DRAWING = " ? ?\no o o\nstock: 9"


def win(tab):
    for action in solve_state(tab.replay.game, tab.replay.states()[-1]).actions:
        tab.step("play", action=int(action))
    assert tab.screen["solitaire"]["is_won"]
    return tab


def test_the_menu_has_every_preset_level_and_option(api):
    games = {entry["game"] for entry in ok(api.get("menu"))}
    assert games == {*PRESETS, *(path.stem for path in EXAMPLES.glob("*.txt"))}
    options = {option.name for family in PRESETS.values() for option in family.options}
    labelled = {name for family in PRESETS.values() for name in family.labels.options}
    assert options - labelled == {"layout", "top", "name", "mode"}


@pytest.mark.slow
@pytest.mark.parametrize("game", [*SOLITAIRES, *ladder.NAMES])
def test_a_game_is_played_by_picking_cards_and_no_reply_has_an_unseen_one(api, game):
    tab = Tab(api, game, deal="2", drawing=DRAWING)
    while not tab.screen["is_over"]:
        replay, position = tab.replay, tab.screen["solitaire"]
        seen = {
            printed_name(card) for card in replay.game.views(replay.states()[-1])[0].cards if card
        }
        text = json.dumps(tab.screen, ensure_ascii=False)
        assert {*cards_in(tab.screen), *re.findall(r"\w+[♣♦♥♠]", text)} <= seen
        move = position["moves"][0]
        stock = [
            card["place"] for card in position["board"]["cards"] if card.get("where") == "stock"
        ]
        tab.step("pick", places=move["places"] or stock)
        assert tab.replay.moves == (*replay.moves, move["action"])
    assert tab.replay.payoffs is not None and cli("replay", tab.file).status == 0


@pytest.mark.parametrize("game", ["black-hole", "field", "sea", "pyramid"])
def test_on_a_phone_a_board_is_ten_cards_wide_at_most_and_the_same_cards_overlap(api, game):
    board = Tab(api, game).screen["solitaire"]["board"]
    columns, rows = board["size"]["narrow"]
    corners = [card["at"]["narrow"] for card in board["cards"]]
    assert columns <= 10 and all(0 <= x <= columns - 1 and y <= rows - 1 for x, y in corners)
    for first, second in itertools.combinations(board["cards"], 2):
        wide, narrow = (
            all(
                abs(a - b) < 0.99
                for a, b in zip(first["at"][size], second["at"][size], strict=True)
            )
            for size in ("wide", "narrow")
        )
        assert wide == narrow


def test_a_wrong_move_says_why_and_changes_nothing(api):
    tab = Tab(api, "tripeaks", deal="3")
    assert refusal(tab.post("pick", places=[18])) == "6♥ does not go on a 10"
    assert "not legal" in refusal(tab.post("play", action=0))
    assert "action" in refusal(tab.post("play", action=-1), 422)
    assert "no move to undo" in refusal(tab.post("undo"))
    assert "not played at a table" in refusal(tab.post("turn"))
    assert ok(tab.get()) == tab.screen


@pytest.mark.parametrize(
    ("form", "reason"),
    [
        ({"game": "golf", "deal": "seven"}, "a deal is a whole number"),
        ({"game": "golf", "rules": {"stock": "40"}}, "too long"),
        (
            {"game": "golf-wrap", "rules": {"dead_king": "true"}},
            '"Nothing goes on a king" forbids it',
        ),
        ({"game": "pyramid", "deal": "1", "winnable": True}, "not found to be winnable"),
        ({"game": "level", "drawing": "oo"}, "line 1, column 1: two cards touch"),
        ({"game": "golf", "players": [{"name": "Ann", "agent": "best"}]}, "has one player"),
    ],
)
def test_a_bad_form_is_explained(api, form, reason):
    assert reason in refusal(api.post("games", json=form))


def test_a_move_that_is_sent_many_times_at_once_is_played_once(api):
    tab = Tab(api, "tripeaks")
    with concurrent.futures.ThreadPoolExecutor(8) as pool:
        answers = pool.map(lambda _: tab.post("play", action=28).status_code, range(8))
    assert sorted(answers) == [200] + [409] * 7 and tab.replay.moves == (28,)


def test_a_stale_tab_cannot_move_even_once_its_position_has_come_back(api):
    tab = Tab(api, "tripeaks")
    stale = Tab(api, name=tab.name)
    tab.go_on(), tab.step("undo")
    for step in ("play", "again", "give-up"):
        assert "moved on" in refusal(stale.post(step, action=28), 409)
    assert [game["name"] for game in ok(api.get("games"))] == [tab.name]


def test_another_server_goes_on_from_the_last_move_and_undoes_to_the_deal(api):
    tab = Tab(api, "pyramid", deal="pysol:1")
    dealt = tab.screen["solitaire"]["board"]
    tab.finish()
    later = Tab(client(), name=tab.name)
    assert later.screen == tab.screen
    while later.screen["solitaire"]["can_undo"]:
        later.step("undo")
    assert later.screen["solitaire"]["board"] == dealt and later.replay.moves == ()


def test_a_game_that_was_stored_by_an_earlier_release_goes_on(api):
    shutil.copytree(ROOT / "tests/stored/web", FOLDER / "played")
    assert ok(api.get("ladder"))[0]["stars"] == 2
    (unfinished,) = ok(api.get("games"))
    tab = Tab(api, name=unfinished["name"])
    assert (tab.screen["table"]["turned"], tab.screen["table"]["secret"]) == (2, None)
    assert tab.finish().replay.payoffs is not None


def test_a_file_that_was_damaged_or_played_on_elsewhere_is_left_alone(api):
    whole, damaged, resumed = (Tab(api, "golf") for _ in range(3))
    damaged.file.write_text(damaged.file.read_text()[:50])
    assert cli("play", "golf", "--resume", resumed.file, typed=["draw"]).status == 0
    with pytest.warns(UserWarning, match="left out"):
        assert [game["name"] for game in ok(api.get("games"))] == [whole.name]
    before = resumed.file.read_text()
    assert "played on in the terminal" in refusal(resumed.post("play", action=35))
    assert "cut short" in refusal(damaged.get()) and resumed.file.read_text() == before


def test_unfinished_games_have_a_limit(api, monkeypatch):
    monkeypatch.setattr(store, "MOST_UNFINISHED", 2)
    first, _ = Tab(api, "golf"), Tab(api, "golf")
    assert "2 games are unfinished" in refusal(api.post("games", json={"game": "golf"}))
    first.step("give-up")
    assert "given up" in refusal(first.post("play", action=35))
    Tab(api, "golf")


@pytest.mark.slow
def test_a_hint_is_a_legal_move_with_its_chance_and_is_never_given_unnoted(api):
    tab = Tab(api, "tripeaks", deal="12")
    refusal(tab.get("hint"))
    tab.step("ask-for-hint")
    hint = ok(tab.get("hint"))
    (move,) = [
        each for each in tab.screen["solitaire"]["moves"] if each["action"] == hint["action"]
    ]
    assert re.match(rf"{move['name']}, with a [\d.]+% chance of winning", hint["text"])
    assert not tab.screen["solitaire"]["was_unaided"]


@pytest.mark.slow
def test_stars_go_by_the_help_that_a_win_had_and_are_never_lost(api):
    def stars():
        return ok(api.get("ladder"))[0]["stars"]

    first, second, third = (str(d) for d in range(1, 4))
    hinted = Tab(api, "funnels", deal=first)
    hinted.step("ask-for-hint")
    assert (stars(), win(hinted) and stars()) == (0, 1)
    win(Tab(api, "funnels", deal=second, rules={"stock": "30"}))
    assert stars() == 1
    win(Tab(api, name=ok(hinted.post("again", same_deal=True))["name"]))
    assert stars() == 2
    clean = win(Tab(api, "funnels", deal=third))
    clean.step("undo")
    assert stars() == 3


def test_the_ladder_is_in_the_order_of_the_measured_difficulty():
    lines = (ROOT / "benchmarks/results/measured.jsonl").read_text().splitlines()
    measured = {key: figure for key, _, figure in map(json.loads, lines)}

    def share_won(name):
        path = f"examples/levels/{name}.txt"
        won, winnable = f"without_search {path} tips 30000", f"clairvoyant {path} 2000"
        return measured[won]["mean"] / measured[winnable]["mean"]

    assert sorted(ladder.NAMES, key=share_won, reverse=True) == ladder.NAMES


@pytest.mark.slow
def test_only_winnable_deals_are_dealt_when_they_are_asked_for(api):
    tab = Tab(api, "pyramid", winnable=True)
    for _ in range(3):  # one deal in fifteen can be won
        tab = Tab(api, name=ok(win(tab).post("again"))["name"])


@pytest.mark.slow
def test_the_review_agrees_with_eval_and_blunders(api):
    tab = Tab(api, "tripeaks", deal="12")
    assert "when it is over" in refusal(tab.get("review"))
    assert "when it is over" in refusal(tab.post("rivals"))
    results = ok(tab.finish(choice=-1).post("rivals"))["results"]
    evaluated = pyragym.evaluate("tripeaks", ["tips", "best"], deal=12)["agents"]
    assert [each["cards_left"] for each in results[1:]] == [
        each["cards_left"] for each in evaluated
    ]
    costliest = max(pyragym.review(tab.file)["moves"], key=lambda move: move["mean"])
    shown = ok(tab.get("review"))["moves"][0]
    assert (shown["move"], shown["mean"]) == (costliest["move"], costliest["mean"])
    assert shown["better_chance"] - shown["chance"] == pytest.approx(shown["mean"], abs=0.05)


@pytest.mark.slow
def test_a_game_that_is_given_up_at_once_has_a_review(api):
    tab = Tab(api, "tripeaks", deal="12")
    tab.step("give-up")
    assert ok(tab.get("review"))["moves"] == []


@pytest.mark.slow
def test_the_record_pairs_unaided_games_with_the_agents_on_their_deals(api):
    deals = pyragym.seeds.winnable("tripeaks")[:8]
    won, lost, left, untouched, hinted, undone, unfinished, also_won = (
        Tab(api, "tripeaks", deal=str(deal)) for deal in deals
    )
    win(won), win(also_won), lost.finish(choice=-1), unfinished.go_on()
    left.go_on(), left.post("again"), untouched.post("again")
    hinted.step("ask-for-hint"), undone.go_on(), undone.step("undo"), win(hinted), win(undone)
    win(Tab(api, "tripeaks", deal=str(lost.replay.deal)))

    found = ok(api.get("record"))
    (row,) = found["games"]
    assert (row["deals"], row["own"]["mean"], found["left_out"]) == (4, 0.5, 3)
    counted = [tab.replay.deal for tab in (won, lost, left, also_won)]
    evaluated = pyragym.evaluate("tripeaks", ["tips", "best"], deal=counted)["agents"]
    for rival, expected in zip(row["rivals"], evaluated, strict=True):
        assert (rival["rate"], rival["lead"]["mean"]) == (expected["mean"], 0.5 - expected["mean"])


@pytest.mark.slow
def test_the_first_result_on_a_deal_stands(api):
    tab = Tab(api, "tripeaks", deal=str(pyragym.seeds.winnable("tripeaks")[0])).finish(choice=-1)
    lost = ok(api.get("record"))
    assert [(row["deals"], row["own"]["mean"]) for row in lost["games"]] == [(1, 0)]
    while tab.screen["solitaire"]["can_undo"]:
        tab.step("undo")
    assert ok(api.get("record")) == lost
    assert win(tab).screen["solitaire"]["first_result"] is False and ok(api.get("record")) == lost


@pytest.mark.slow
@pytest.mark.parametrize("when", ["before", "meanwhile"])
@pytest.mark.parametrize("how", ["hinted", "undone", "watched", "only dealt"])
def test_what_was_seen_stays_seen(api, how, when):
    tab = Tab(api, "funnels", deal="1") if when == "meanwhile" else None
    other = Tab(api, "funnels", deal="1")
    if how == "hinted":
        other.step("ask-for-hint")
    if how == "undone":
        other.go_on(), other.step("undo")
    other.step("give-up")
    if how == "watched":
        ok(api.get(f"replays/played/{other.name}/1/0?hidden=true"))
    won = win(tab or Tab(client(), "funnels", deal="1")).screen["solitaire"]
    assert (won["stars"], won["was_unaided"]) == ((3, True) if how == "only dealt" else (2, False))


@pytest.mark.slow
def test_a_rung_names_its_game_and_a_win_the_next_level(api):
    tab = Tab(api, "funnels", deal="1")
    assert [rung["under_way"] for rung in ok(api.get("ladder"))[:2]] == [tab.name, None]
    assert win(tab).screen["solitaire"]["next_level"] == "diamond"
    assert ok(api.get("ladder"))[0]["under_way"] is None


def test_the_run_counts_the_moves_since_the_last_draw(api):
    tab, run, longest = Tab(api, "tripeaks", deal="11"), 0, 0
    while not tab.screen["is_over"]:
        run = run + 1 if tab.screen["solitaire"]["moves"][0]["places"] else 0
        assert tab.go_on()["solitaire"]["run"] == run
        longest = max(run, longest)
    assert longest > 2


@pytest.mark.slow
def test_a_hint_in_a_lost_game_says_so(api):
    tab = Tab(api, "tripeaks", deal="12")
    for _ in range(22):
        tab.go_on(choice=-1)
    tab.step("ask-for-hint")
    assert re.match("this game (can no longer be won|is all but lost)", ok(tab.get("hint"))["text"])


def test_a_player_reads_titles_and_sentences_and_no_ids(api):
    stairs = Tab(api, "stairs", deal="9002").screen
    assert stairs["title"] == "Stairs · deal 9002"
    assert stairs["house_rules"] == "You must play a card if one fits."
    changed = Tab(api, "pyramid-microsoft", rules={"relaxed": "false", "redeals": "1"}).screen
    assert changed["house_rules"] == "All 52 cards must go. Redeals: 1."
    menu = ok(api.get("menu"))
    assert menu[0]["game"] == "pyramid-microsoft"
    assert not any("built in" in dict(entry["agents"]).values() for entry in menu)
    for entry in menu:
        for option in entry["options"]:
            for value in ("true", "false") if isinstance(option["value"], bool) else ():
                game = GameChoice(game=entry["game"], drawing=DRAWING).resolve()
                with contextlib.suppress(pyragym.UserError):
                    game = pyragym.make_game(game, **{option["name"]: value == "true"})
                assert not re.search("[_=]|null", words.house_rules(game) + entry["title"])


@pytest.mark.slow
def test_no_screen_reads_the_old_games_again(api, monkeypatch):
    old = [Tab(api, "tripeaks", deal=str(deal)).finish() for deal in range(3)]
    before, read, parse = ok(api.get("record")), [], store._parse
    monkeypatch.setattr(store, "_parse", lambda content: read.append(content) or parse(content))
    monkeypatch.setattr(record, "games_of_rivals", None)
    restarted = client()
    Tab(restarted, "golf").go_on()
    assert ok(restarted.get("record")) == before
    assert len(ok(restarted.get("games"))) == 1 and ok(restarted.get("ladder"))
    assert read and not {tab.file.read_bytes() for tab in old} & {*read}


@pytest.mark.slow
def test_the_index_follows_the_folder_and_is_made_again_if_it_is_damaged(api):
    def deals(api):
        return ok(api.get("record"))["games"][0]["deals"]

    first, _ = (Tab(api, "tripeaks", deal=str(deal)).finish() for deal in range(2))
    assert deals(api) == 2
    content = first.file.read_bytes()
    first.file.unlink()
    assert deals(api) == 1
    first.file.write_bytes(content)
    (index,) = FOLDER.glob("index-*")
    index.unlink()
    index.write_text("not a database" * 100)
    assert deals(client()) == 2
