import re

import pytest

import pyragym
from pyragym.envs.notation.replays import read_replays
from pyragym.seeds import winnable
from support.cli import cli, cli_error
from support.decks import deck_with

pytestmark = pytest.mark.usefixtures("here")


def play(*arguments, typed):
    status, out, err = cli("play", *arguments, "--save", "games", typed=typed)
    assert status == 0, err
    return out, list(read_replays("games"))


def write_deck(here, ranks):
    (here / "deck").write_text(" ".join(deck_with(dict(enumerate(ranks.replace(" ", ""))))))
    return "--deck", "deck"


@pytest.mark.parametrize("game", ["pyramid", "tripeaks"])
def test_a_whole_solitaire_with_slips_undo_and_a_hint(game):
    solution = pyragym.solve(game, winnable(game)[0])
    as_cards = [move.split(maxsplit=1)[-1].upper() for move in solution.moves]
    typed = [
        "undo",
        "",
        "7 7 7",
        "drwa",
        "redeal",
        "draw",
        "undo",
        *as_cards[:-1],
        "hint",
        as_cards[-1],
    ]
    out, (saved,) = play(game, "--deal", winnable(game)[0], typed=typed)
    assert f"You won in {len(as_cards)} moves." in out and "did you mean 'draw'" in out
    assert "with a 100.0% chance of winning" in out
    assert (list(saved.moves), saved.payoffs) == (solution.actions, (1.0,))


def test_a_mistyped_move_explains_itself(here):
    deck = write_deck(here, "2 22 233 3344 44555 588889 67 7 K 9 T J A")
    out, (saved,) = play("pyramid", *deck, typed=["6 9", "5 8", "6", "6 7", "#2", "k"])
    for reason in (
        "6 and 9 total 15",
        "no 5 is in reach",
        "a king alone",
        "could be #1 pair 6c 7c or",
    ):
        assert reason in out
    assert len(saved.moves) == 2


def test_a_loss_names_the_move_that_lost_it():
    deal = winnable("tripeaks")[0]
    out, _ = play("tripeaks", "--deal", deal, typed=["draw"] * 23 + ["#1"] * 28)
    lost_at = next(
        n for n in range(24) if not pyragym.solve("tripeaks", deal, after=["draw"] * n).solvable
    )
    assert f"stopped being winnable at move {lost_at}: 'draw' lost it" in out


def test_winnable_deals_and_resuming():
    _, games = play("pyramid", "--winnable", "--seed", 1, typed=["new", "new", "draw"])
    assert len({game.deal for game in games}) == 3
    assert all(pyragym.solve("pyramid", game.deal).solvable for game in games)
    _, games = play("pyramid", "--resume", "games", typed=["draw"])
    assert (games[-1].deal, len(games[-1].moves)) == (games[-2].deal, 2)


def test_the_worked_example_of_quick_mode(here):
    deck = write_deck(here, "775K 9234 9234 97658K")
    table = ("--player", "Ann", "--player", "Bob", "--player", "Cat", "--rule", "rows=3")
    typed = ["Bob", "ann", "a", "bob 3", "Bob 1, Cat 1", "Cat 2", "c", "c 2", "yes"]
    out, games = play("drinking-quick", *table, *deck, "--rule", "unit=points", typed=typed)
    assert "that is you" in out and "you have 2 to hand out" in out
    assert "Ann holds 2 and hands out 2 points: Bob +1 point, Cat +1 point" in out
    assert "gave 7, 2 points" in out and "drink" not in out.replace("drinking-quick", "")
    assert "Pyramid King: Ann\nHeavy Hitter: Cat" in out
    assert len(games) == 2 and games[1].players == ("Ann", "Bob", "Cat")


def test_a_whole_game_of_bluff_shows_each_hand_once(here):
    deck = write_deck(here, "QJT 987 23456Q")
    table = ("--player", "[b]Ann\x1b[5m", "--player", "Bob", "--rule", "hand=3")
    rules = ("--rule", "rows=3", "--rule", "cap=4")
    typed = [""] * 4 + [
        "bob",
        "drink",
        "pass",
        *["pass"] * 8,
        "claim Bob",
        "call",
        "9",
        "2",
        "p",
        "no",
    ]
    out, (saved,) = play("drinking-bluff", *table, *rules, *deck, typed=typed)
    screens = out.split("\f")
    assert [sum(card in screen for screen in screens[:-1]) for card in ("10♣", "9♣")] == [1, 1]
    assert not any("10♣" in screen and "9♣" in screen for screen in screens[:-1])
    for part in (
        "[a bluff that worked]",
        "4 (6, capped at 4) [had it, wrong slot]",
        "Eagle Eye: Bob",
    ):
        assert part in screens[-1]
    assert "\x1b" not in out and saved.payoffs == (-3, 3)


def test_a_hint_at_the_table_gives_the_chances_of_the_best_network_and_costs_no_move(here):
    deck = write_deck(here, "QJT2 9876 Q")
    table = ("--player", "Ann", "--player", "agent:caller")
    out, (saved,) = play("drinking-bluff", *table, *deck, typed=["", "HINT", "caller", "?", "1"])
    claim, show = (line for line in out.splitlines() if line.startswith("hint: "))
    assert re.match(r"hint: best would claim against caller (9.|100)% of the time", claim)
    assert re.match(r"hint: best would show slot 1 (9.|100)% of the time", show)
    assert saved.moves[:3] == (1, 9, 10)


def test_a_hint_is_private_among_people_and_a_player_may_be_called_hint(here):
    table = ("--player", "Ann", "--player", "Hint", *write_deck(here, "QJT2 9876 Q"))
    out, (saved,) = play("drinking-bluff", *table, typed=[""] * 4 + ["?", "", "", "hint"])
    (screen,) = (screen for screen in out.split("\f") if "best would" in screen)
    assert screen.index("nobody else is looking") < screen.index("best would")
    assert "Hint: drink" not in screen and saved.moves == (1,)


def test_people_and_agents_mix_and_a_new_card_is_shown_to_its_owner():
    table = ("--player", "agent:caller", "--player", "Ann", "--player", "agent:caller")
    typed = ["", *["1", "1", "", "drink"] * 200]
    out, (saved,) = play(
        "drinking-bluff", *table, "--rule", "replace_shown=true", "--seed", 0, typed=typed
    )
    assert saved.players == ("caller", "Ann", "caller#2") and saved.payoffs is not None
    assert "Ann, this is your new card" in out


def test_a_saved_game_cannot_choose_code_to_run(here):
    play("drinking-bluff", typed=[])
    (here / "games").write_text((here / "games").read_text().replace('"tips"', '"py:evil.py:f"'))
    assert "no built-in agent" in cli_error("play", "drinking-bluff", "--resume", "games")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("drinking-bluff --player Ann --player ann", "two players"),
        ("drinking-bluff --player Ann --player agent:tisp", "did you mean 'tips'"),
        ("drinking-bluff --winnable", "only a solitaire"),
        ("pyramid --player Ann --player Bob", "seats 1"),
        ("pyramid --deal 1 --deck x", "only one of"),
        ("pyramid --deal one", "pysol:NUMBER"),
        ("pyramid --save no/games", "cannot write"),
    ],
)
def test_mistakes(arguments, message):
    assert message in cli_error("play", *arguments.split())
