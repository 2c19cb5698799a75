import numpy as np
import pytest

import pyragym
from pyragym.agents.core.planning import Optimum
from pyragym.agents.planning.exact import Exact
from pyragym.envs.core.cards import format_deck
from pyragym.envs.notation.position_text import read_position
from pyragym.envs.notation.replays import Replay
from pyragym.envs.pyramid.rules import UNLIMITED
from support.cli import CASES, ROOT, cli, cli_json
from support.games import positions

TRIPEAKS = (ROOT / "examples/tripeaks-position.txt").read_text("utf-8")
PYRAMID = (ROOT / "examples/pyramid-position.txt").read_text("utf-8")
WHOLE_DEAL = (CASES / "whole-deal.txt").read_text("utf-8")
LAST_CARD = "7 - -\n- - - - - -\n" + "- " * 9 + "\n" + "- " * 10 + "\nwaste: 2\nstock: {}\n"


def what_is_known(position):
    redeals = getattr(position, "redeals_left", None)
    piles = (position.layout, position.waste, position.stock)
    return {
        "slots": position.layout,
        "piles": [[position.cards[place] for place in pile] for pile in piles],
        "named": sorted(filter(None, position.cards)),
        "passes": position.idle_passes if redeals == UNLIMITED else redeals,
    }


@pytest.mark.parametrize("preset", ["tripeaks-wrap", "pyramid", "pyramid-microsoft", "tuts-tomb"])
def test_every_real_position_reads_back_and_steps_as_the_game_does(preset):
    game = pyragym.make_game(preset)
    for view in game.views(positions(game, 4, "tips"))[::3]:
        known = game.notation.position.of_view(game, view)
        last_move = max(known.moves().names)
        for text in (str(known), game.family.describe(view)):
            read = read_position(game, text)
            assert what_is_known(read) == what_is_known(known)
            assert what_is_known(read.after(last_move)) == what_is_known(known.after(last_move))
            assert read.moves().names == known.moves().names
            assert read.view()[0].legal == view.legal
            assert np.array_equal(read.view()[0].unseen[1:], view.unseen[1:])


@pytest.mark.slow
@pytest.mark.parametrize("preset", ["tripeaks", "pyramid-relaxed"])
def test_advice_has_no_complaint_about_an_envs_own_description(preset):
    env = pyragym.make_env(preset).unwrapped
    env.reset(options={"deal": pyragym.seeds.winnable(preset)[0]})
    start = env.get_state()
    for action in pyragym.solve(env).actions:
        env.step(action)
        advice = pyragym.advise(preset, env.describe(), samples=1)
        assert advice["forgotten"] == 0
    assert advice["won"]

    env.set_state(start)
    while env.legal_moves():
        env.step(max(env.legal_moves()))
    assert "the game is lost" in str(pyragym.advise(preset, env.describe()))


def test_the_chance_is_the_one_worked_out_by_hand(monkeypatch):
    # The 7 needs a 6 or an 8 from two draws, and 8 of the 50 unknown cards are.
    (move,) = pyragym.advise("tripeaks", LAST_CARD.format(2))["moves"]
    assert move["chance"] == pytest.approx(1 - 42 / 50 * 41 / 49)
    remembering = pyragym.advise("tripeaks", LAST_CARD.format(2) + "gone: 6 6 6 6 8 8 8 8")
    assert remembering["moves"][0]["chance"] == 0
    missed = np.prod([(42 - drawn) / (50 - drawn) for drawn in range(11)])
    (move,) = pyragym.advise("tripeaks", LAST_CARD.format(11))["moves"]
    assert move["low"] == move["high"] == pytest.approx(1 - missed)
    monkeypatch.setattr(Exact, "solve", lambda *_: Optimum(None, 0))
    (move,) = pyragym.advise("tripeaks", LAST_CARD.format(11))["moves"]
    assert move["low"] < 1 - missed < move["high"] < move["low"] + 0.03


def test_with_nothing_unknown_the_answer_is_exact():
    advice = pyragym.advise("tripeaks", LAST_CARD.format(0).replace("7 - -", "3 4 3"))
    assert advice["exact"] and [move["chance"] for move in advice["moves"]] == [1, 1]
    assert [move["move"] for move in advice["moves"]] == [
        f"play 3 (row 1, card {n})" for n in (1, 3)
    ]
    assert "the game is lost" in str(pyragym.advise("tripeaks", LAST_CARD.format(0)))


@pytest.mark.parametrize("name", ["tripeaks", "pyramid"])
def test_the_command_ranks_the_moves_and_says_what_it_assumed(name):
    arguments = ("advise", name, ROOT / f"examples/{name}-position.txt", "--samples", 300)
    advice = cli_json(*arguments)
    chances = [move["chance"] for move in advice["moves"]]
    assert chances == sorted(chances, reverse=True) and chances[0] > chances[-1]
    assert any(move["tips"] for move in advice["moves"])
    assert cli_json(*arguments, "--workers", 1) == advice
    assert f"Rules assumed: {name} (" in cli(*arguments).out


@pytest.mark.slow
@pytest.mark.parametrize("name", ["known-stock", "known-stock-labelled"])
def test_with_the_stock_known_only_the_face_down_cards_are_sampled(name):
    text, game = (CASES / f"{name}.txt").read_text(), pyragym.make_game("tripeaks-wrap")
    worlds = read_position(game, text).sample_worlds(50, 0)
    assert (worlds["cards"] != worlds["cards"][0]).any(axis=0).tolist() == [True] * 18 + [
        False
    ] * 34
    assert format_deck(worlds["cards"][0, 28:32]) == "2c 9d 2h Jd"
    # Each is the start of a real game, so the count of unseen cards stays true as they are drawn.
    for world in worlds[:5]:
        real = Replay(game, format_deck(world.cards), ("",)).first_state()[0]
        assert np.array_equal(world.unseen[1:], real.unseen[1:]) and world.legal == real.legal

    advice = pyragym.advise(game, text, samples=200)
    assert (advice["exact"], advice["foreseen"]) == (False, 23) and "may be" not in str(advice)
    assert str(read_position(game, advice["position"])) == advice["position"]


@pytest.mark.parametrize(
    "reformat",
    [
        lambda text: text,
        lambda text: " ".join(text.split()),
        lambda text: text.replace("\n\n", "\n24\n"),
        lambda text: text.replace("\n\n", "\nwaste: -\nstock: "),
    ],
)
def test_a_whole_deal_gets_exact_advice(reformat):
    advice = pyragym.advise("pyramid-microsoft", reformat(WHOLE_DEAL))
    assert advice["exact"] and advice["moves"][0]["chance"] == 1
    for move in advice["moves"]:
        after = pyragym.solve("pyramid-microsoft", deck=WHOLE_DEAL, after=[move["action"]])
        assert move["chance"] == after.solvable


@pytest.mark.parametrize("name", ["bottom-up-zero-ten", "stock-count-line"])
def test_a_whole_tripeaks_deck_is_a_position_too(name):
    text = (CASES / f"{name}.txt").read_text()
    advice = pyragym.advise("tripeaks", text)
    assert advice["exact"]
    for move in advice["moves"]:
        after = pyragym.solve("tripeaks", deck=text, after=[move["action"]])
        assert move["chance"] == after.solvable


def test_forgotten_pyramid_cards_have_gone_in_pairs():
    position = read_position(pyragym.make_game("pyramid"), PYRAMID)
    worlds = position.sample_worlds(200, 0)
    ranks, is_gone = worlds["cards"] >> 2, (position.remaining >> np.arange(52)) & 1 == 0
    gone = np.array([np.bincount(row[is_gone], minlength=14) for row in ranks])
    assert np.array_equal(gone[:, 1:13], gone[:, 12:0:-1]) and len(np.unique(gone, axis=0)) > 1
    assert (np.sort(ranks) == np.repeat(np.arange(1, 14), 4)).all()


@pytest.mark.parametrize(
    ("game", "text", "message"),
    [
        ("tripeaks", TRIPEAKS.replace("Kc", "6h"), r"6h appears twice \(see line 5 for 6h"),
        ("tripeaks", TRIPEAKS.replace("Kc", "?"), "row 4, card 3 must be face up"),
        ("tripeaks", TRIPEAKS.replace("?", "2c", 1), "row 1, card 1 is still covered"),
        ("tripeaks", TRIPEAKS.replace("?", "-", 1), "has gone, but row 2, card 1 lies on it"),
        ("tripeaks", TRIPEAKS.replace("Kc", ""), "27 places"),
        ("tripeaks", TRIPEAKS.replace("stock: 21", "stock: 24"), "from 0 to 23"),
        ("tripeaks", TRIPEAKS.replace("stock: 21", ""), "the stock is missing"),
        ("tripeaks", TRIPEAKS.replace("stock:", "stok:"), "did you mean 'stock'"),
        ("tripeaks", TRIPEAKS + "gone: 2 2 2 9 9", "can have gone"),
        ("tripeaks", TRIPEAKS.replace("stock: 21", "stock: 2c 2h"), "in brackets"),
        ("tripeaks", TRIPEAKS.split("waste")[0] + "5c\n2c 2h", "put 'waste:' and 'stock:'"),
        ("pyramid", WHOLE_DEAL.replace("4S TH ", "4S TH\n"), "put 'waste:' and 'stock:'"),
        ("pyramid", TRIPEAKS, "those of pyramid hold 1, 2, 3"),
        ("pyramid", PYRAMID.replace("8d (", "("), "top card lies face up"),
        ("pyramid", PYRAMID.replace("8d (20)", "8 20"), "in brackets"),
        ("pyramid", PYRAMID.replace("(20)", "(24)"), "24 are dealt"),
        ("pyramid", PYRAMID + "gone: 2 2", "of rank J are still in play|appears"),
        ("pyramid", PYRAMID + "redeals: 1", "from 0 to 0"),
        ("drinking-bluff", PYRAMID, "for a solitaire"),
    ],
    ids=lambda value: value[:12],
)
def test_an_impossible_position_names_the_cause(game, text, message):
    with pytest.raises(pyragym.UserError, match=message):
        pyragym.advise(game, text)


@pytest.mark.slow
@pytest.mark.parametrize("preset", ["tripeaks-wrap", "pyramid-relaxed"])
def test_following_a_whole_game_asks_only_for_new_cards(preset, here):
    env = pyragym.make_env(preset).unwrapped
    env.reset(options={"deal": pyragym.seeds.winnable(preset)[0]})
    (here / "position").write_text(env.describe())
    typed, deck, rules = (
        ["zz", "undo", "draw", "Xx", "undo"],
        env.deck.split(),
        env.game.solitaire,
    )
    for action in pyragym.solve(env).actions:
        seen = rules.seen_places(env.batch.states[0])
        typed.append(env.legal_moves()[action])
        env.step(action)
        new = rules.seen_places(env.batch.states[0]) & ~seen
        typed += [deck[place] for place in range(52) if new >> place & 1]
    out = cli("advise", preset, "position", "--follow", "--samples", 5, typed=[*typed, "undo"]).out
    assert out.count("The game is won.") == 1 and out.count("'zz' is no move") == 1
    assert "no move to undo" in out and "'Xx' is not a card" in out
    assert out.rindex("The tips would") > out.index("The game is won.")
