"""The drinking game in the browser, through the routes that the page calls."""

import json
import re

import pytest

from pyragym.envs.core.scene import printed_name
from pyragym.envs.drinking import history
from support.web import Tab, cards_in, client, ok, redeal, refusal, seats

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
        assert sorted(cards_in(table["pyramid"])) == sorted(turned)
        assert set(cards_in(tab.screen)) <= {*turned, *shown}
        assert set(re.findall(r"\w+[♣♦♥♠]", text)) <= {*turned, *shown}
        assert deal not in text + api.get("games").text + api.get("replays").text
        assert "still being played" in refusal(api.get(f"replays/played/{tab.name}/1"))
        if table["secret"]:
            looks.append((table["secret"]["seat"], cards_in(tab.look())))
        else:
            refusal(tab.post("look"))
        tab.go_on(choice=-1)

    received = tab.replay.states()[-1][0].received
    for seat in range(4):
        seen = [card for looker, cards in looks if looker == seat for card in cards]
        assert seen == (names_of(received[seat]) if seat in (0, 2) else [])
    table = tab.screen["table"]
    assert len(looks) > 2 and len(cards_in([table["pyramid"], table["players"]])) == 15 + 16
    assert len(tab.screen["table"]["titles"]) == 4


def test_a_hand_is_shown_until_it_is_hidden_and_then_never_again(api):
    tab = Tab(api, "drinking-bluff", players=seats("Ann", "Bob"))
    assert tab.screen["table"]["secret"]["times_opened"] == 0
    hand, tab = tab.look(), Tab(client(), name=tab.name)
    assert (tab.screen["table"]["secret"]["times_opened"], cards_in(tab.screen)) == (1, [])
    assert tab.look() == hand and tab.screen["table"]["secret"]["times_opened"] == 2
    stale = Tab(api, name=tab.name)
    assert "not time" in refusal(tab.post("turn"))
    assert tab.step("hide")["table"]["secret"]["times_opened"] == 0
    refusal(stale.post("look"), 409)
    assert tab.look() != hand
    tab.step("hide")
    restarted = Tab(client(), name=tab.name)
    assert restarted.screen["table"]["secret"] is None
    refusal(restarted.post("look"))
    for step in ("ask-for-hint", "undo", "rivals"):
        refusal(restarted.post(step))
    assert "nobody's turn" in refusal(restarted.post("answer", actions=[0]))
    assert "for a solitaire" in refusal(restarted.post("play", action=0))


def seated(api, *players, **rules):
    """At the first card, a 7, of which the first and the last seat hold one."""
    tab = Tab(api, "drinking-bluff", players=seats(*players), rules={"rows": "3", **rules})
    redeal(tab.file, ["7K52", *["9234", "A346"][: len(players) - 2], "7JJ8"], "7TQ9K8")
    tab = Tab(api, name=tab.name)
    while not tab.screen["table"]["turned"]:
        tab.go_on()
    return tab


def claim(tab, seat, target):
    (asked,) = (each for each in tab.screen["table"]["floor"]["questions"] if each["seat"] == seat)
    (choice,) = (each for each in asked["choices"] if each["seat"] == target)
    return tab.step("claim", seat=seat, action=choice["action"])["table"]


def turns_of(tab):
    return [
        (t.seat, t.outcome, t.target)
        for t in history.turns(tab.replay.states()[-1][0])
        if t.flip == 0
    ]


def test_a_claim_waits_for_its_turn_and_those_who_keep_quiet_pass(api):
    tab = seated(api, "Ann", "Robo=liar", "Cat", "Dan")
    table = claim(tab, 2, 3)
    robos_target = turns_of(tab)[1][2]
    assert table["question"]["seat"] == robos_target and turns_of(tab)[1][1] == "open"
    table = tab.go_on()["table"]
    assert (table["question"]["seat"], table["floor"]) == (3, None)
    tab.go_on()
    assert "cannot be made" in refusal(tab.post("claim", seat=0, action=1))
    assert tab.step("turn")["table"]["turned"] == 2
    assert turns_of(tab) == [
        (0, "passed", None),
        (1, "drunk", robos_target),
        (2, "drunk", 3),
        (3, "passed", None),
    ]


def test_nobody_claims_for_an_agent_and_the_next_card_waits_until_its_claim_was_heard(api):
    tab = seated(api, "Ann", "Robo=honest")
    assert "cannot be made" in refusal(tab.post("claim", seat=1, action=1))
    table = tab.step("turn")["table"]
    assert table["turned"] == 1 and "Robo claims the 7" in table["question"]["text"]


def test_an_answer_is_taken_back_until_a_card_is_shown(api):
    tab = seated(api, "Ann", "Bob", "Cat", replace_shown="true")
    first = tab.screen["table"]
    assert "nothing can be taken back" in refusal(tab.post("take-back"))
    claimed = claim(tab, 2, 0)
    assert tab.go_on()["table"]["next_flip"] == 1
    assert [tab.step("take-back")["table"] for _ in range(2)] == [claimed, first]

    claim(tab, 0, 1), tab.go_on(choice=1)
    assert tab.screen["table"]["can_take_back"]
    table = tab.go_on()["table"]
    assert table["flips"][0]["events"][0]["showdown"]["is_proved"] and table["secret"]
    refusal(tab.post("take-back"))
    tab.step("hide"), claim(tab, 1, 0)
    assert tab.step("take-back")["table"]["secret"] is None, "a new card is shown only once"
    claim(tab, 1, 0), tab.go_on(), tab.step("turn")
    refusal(tab.post("take-back"))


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
