"""The drinking game in the browser, through the routes that the page calls."""

import json
import re

import pytest

from pyragym.envs.core.scene import printed_name
from support.web import Tab, cards_in, client, ok, refusal, seats

pytestmark = pytest.mark.slow

RULES = {"give_take": "true", "replace_shown": "true", "claims_per_card": "2", "recall": "0.5"}


def names_of(cards):
    return [printed_name(card) for card in cards if card]


@pytest.mark.parametrize("deal", ["70001", "70002"])
def test_no_reply_has_a_card_that_was_not_turned_or_shown(api, deal):
    players = seats("Ann", "Robo=liar", "Bob", "Dot=caller")
    tab, looks = Tab(api, "drinking-bluff", players=players, rules=RULES, deal=deal), []
    while not tab.screen["is_over"]:
        state, table = tab.replay.states()[-1][0], tab.screen["table"]
        turned, text = (
            names_of(state.pyramid[: table["turned"]]),
            json.dumps(tab.screen, ensure_ascii=False),
        )
        shown = names_of(state.shown[: table["turned"]].ravel())
        assert sorted(cards_in(tab.screen)) == sorted(turned)
        assert set(re.findall(r"\w+[♣♦♥♠]", text)) <= {*turned, *shown}
        assert deal not in text + api.get("games").text + api.get("replays").text
        assert "still being played" in refusal(api.get(f"replays/played/{tab.name}/1"))
        if table["secret"]:
            looks.append((table["secret"]["seat"], cards_in(ok(tab.post("look")))))
        else:
            refusal(tab.post("look"), 409)
        tab.go_on(choice=-1)

    received = tab.replay.states()[-1][0].received
    for seat in range(4):
        seen = [card for looker, cards in looks if looker == seat for card in cards]
        assert seen == (names_of(received[seat]) if seat in (0, 2) else [])
    assert len(looks) > 2 and len(cards_in(tab.screen)) == 15 + 16
    assert len(tab.screen["table"]["titles"]) == 4


def test_a_hand_is_shown_until_it_is_hidden_and_then_never_again(api):
    tab = Tab(api, "drinking-bluff", players=seats("Ann", "Bob"))
    hand, stale = ok(tab.post("look")), Tab(api, name=tab.name)
    assert ok(Tab(client(), name=tab.name).post("look")) == hand
    assert "not time" in refusal(tab.post("turn"))
    tab.step("hide")
    refusal(stale.post("look"), 409)
    assert ok(tab.post("look")) != hand
    tab.step("hide")
    restarted = Tab(client(), name=tab.name)
    assert restarted.screen["table"]["secret"] is None
    refusal(restarted.post("look"), 409)
    for step in ("ask-for-hint", "undo", "rivals"):
        refusal(restarted.post(step))
    assert "nobody's turn" in refusal(restarted.post("answer", actions=[0]))
    assert "for a solitaire" in refusal(restarted.post("play", action=0))


def test_a_split_must_add_up_and_the_tally_keeps_to_the_cards_turned(api):
    rules = {"cap": "4", "unit": "points", "give_take": "true"}
    tab = Tab(
        api, "drinking-quick", players=seats("Ann", "Bob", "Robo=best"), rules=rules, deal="1"
    )
    splits, told = 0, 0
    while not tab.screen["is_over"]:
        question = tab.screen["table"]["question"]
        if question and question["count"] > 1:
            splits, action = splits + 1, question["choices"][0]["action"]
            for count in (question["count"] - 1, question["count"] + 1):
                assert "must be" in refusal(tab.post("answer", actions=[action] * count))
        table = tab.go_on()["table"]
        if not table["question"]:  # the card is settled
            news = " ".join(event["text"] for event in table["flips"][-1]["events"])
            told += sum(map(int, re.findall(r"\+(?:\d+ → capped at )?(\d+) point", news)))
            assert sum(player["tally"]["points"] for player in table["players"]) == told
    assert splits and told == tab.replay.states()[-1][0].drunk.sum()


def test_agents_play_the_same_however_often_the_server_is_restarted(here):
    (here / "mine.py").write_text(
        "class Counter:\n"
        "    turns = 0\n"
        "    def __call__(self, view, rng):\n"
        "        self.turns += 1\n"
        "        return view.moves[self.turns % len(view.moves)]\n"
    )
    labelled = ["counter=py:mine.py:Counter"]
    players = seats("Ann", "Robo=counter", "Dot=mixed")
    tab = Tab(client(agents=labelled), "drinking-bluff", players=players, rules={"rows": "3"})
    dealt = tab.file.read_bytes()
    in_one_go = tab.finish(choice=-1).replay
    tab.file.write_bytes(dealt)
    assert "with --agent" in refusal(client().get(f"games/{tab.name}"))
    while not (tab := Tab(client(agents=labelled), name=tab.name)).screen["is_over"]:
        tab.go_on(choice=-1)
    assert tab.replay == in_one_go


def test_an_agent_that_fails_loses_no_move_and_shows_the_browser_no_hand(here, capsys):
    (here / "mine.py").write_text("def play(view, rng): raise ValueError(str(view))")
    api = client(agents=["mine=py:mine.py:play"])
    tab = Tab(api, "drinking-bluff", players=seats("Ann", "Robo=mine"))
    tab.go_on(), tab.go_on()
    assert refusal(tab.post("answer", actions=[0]), 500).startswith("an agent failed; the terminal")
    assert ok(tab.get()) == tab.screen and "ValueError" in capsys.readouterr().err


def test_play_again_keeps_the_table_and_its_rules(api):
    tab = Tab(api, "drinking-quick", players=seats("Ann", "Robo=best"), rules={"rows": "3"})
    again = Tab(api, name=ok(tab.finish().post("again"))["name"])
    before, after = tab.replay, again.finish().replay
    assert (after.game, after.players, after.people) == (before.game, ("Ann", "Robo"), (0,))


@pytest.mark.parametrize(
    ("players", "reason"),
    [
        (["Ann", " ann "], "two players are called"),
        (["Ann", " "], "1 to 60 characters"),
        (["Ann", "B" * 61], "1 to 60 characters"),
        (["Ann", "Bob", "Cat"], "seats 2, and 3 are named"),
    ],
)
def test_bad_names_are_explained(api, players, reason):
    form = {"game": "drinking-quick", "rules": {"players": "2"}, "players": seats(*players)}
    assert reason in refusal(api.post("games", json=form))
