"""The drinking game's kernels against the plain model, and what must stay secret."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pyragym
from pyragym.envs.core.cards import card_name, rank_of
from pyragym.envs.drinking import payoffs
from support.decks import ALL_CARDS
from support.drinking_model import DrinkingModel
from support.games import positions, same
from support.tables import scramble_secrets, table_options

RANDOMS = st.randoms(use_true_random=True)


def real_hands(env):
    state = env.batch.states[0]
    return [
        [card_name(card) for card in hand[: state.hand]] for hand in state.hands[: state.players]
    ]


def play_in_lockstep(env, rng):
    deck = rng.sample(ALL_CARDS, 52)
    env.reset(seed=rng.randrange(100), options={"deck": deck})
    options, model = env.game.options, DrinkingModel(deck, env.game.options)

    def take_over_slips(_flip):
        """The model has no dice, so it takes the real order from the kernels."""
        if options.get("recall", 1) < 1:
            slipped = real_hands(env)
            for old, new in zip(model.hands, slipped, strict=True):
                assert sorted(old) == sorted(new)
            model.hands = slipped

    decisions, paid = model.play(take_over_slips), np.zeros(model.players)
    decision = next(decisions)
    while decision:
        seat, moves = decision
        legal = env.legal_moves()
        assert (env.agent_selection, set(legal.values())) == (f"player_{seat}", moves)
        assert all(env.observe(a) in env.observation_space(a) for a in rng.sample(env.agents, 1))
        action = rng.choice(list(legal))
        flip, drunk = int(env.batch.states[0].flip), env.batch.states[0].drunk.copy()
        env.step(action)
        paid += list(env.rewards.values())
        try:
            decision = decisions.send(legal[action])
        except StopIteration:
            decision = None
        assert paid == pytest.approx(model.payoffs(is_over=decision is None))
        state = env.batch.states[0]
        if state.flip == flip:
            assert (state.drunk - drunk).max() <= options["cap"]
        assert (np.sort(state.pictures) == np.sort(state.hands)).all()

    assert all(env.terminations.values())
    assert real_hands(env) == model.hands
    for key, expected in {"given": model.given, "drunk": model.drunk, **model.titles()}.items():
        assert [info[key] for info in env.infos.values()] == expected
    assert state.given.sum() + model.taken == state.drunk.sum()
    assert model.taken == 0 or options["give_take"]
    return state


@pytest.mark.slow
@settings(max_examples=120)
@given(table_options("bluff"), RANDOMS)
def test_bluff_mode(options, rng):
    state = play_in_lockstep(pyragym.aec_env("drinking-bluff", **options), rng)
    assert state.claims.sum() == state.responses.sum()


@given(table_options("quick"), RANDOMS)
def test_quick_mode_and_that_its_splits_add_up(options, rng):
    state = play_in_lockstep(pyragym.aec_env("drinking-bluff", **options), rng)
    rows = [row for row in range(1, options["rows"] + 1) for _ in range(options["rows"] - row + 1)]
    is_given = [not (options["give_take"] and r in (2, 4) and r < options["rows"]) for r in rows]
    due = np.minimum(state.matches[: len(rows)].T * rows, options["cap"]) @ is_given
    assert state.sips.sum(axis=1).tolist() == due.tolist()
    assert not state.sips.diagonal().any()


@given(RANDOMS)
def test_the_small_game(rng):
    play_in_lockstep(pyragym.aec_env("drinking-small"), rng)


@settings(max_examples=25)
@given(table_options(), st.integers(0, 7))
def test_no_secret_reaches_a_view_an_observation_or_a_mask(options, seat):
    game = pyragym.make_game("drinking-bluff", **options)
    states, seat = positions(game, 2), seat % game.players
    seats = np.full(len(states), seat)
    scrambled = scramble_secrets(states, seats, np.random.default_rng(0))
    assert not same(states, scrambled)
    assert same(game.views(states, seats=seats), game.views(scrambled, seats=seats))
    for encoding in game.family.encodings:
        observations, masks = game.observe(states, encoding, seats=seats)
        for other in (scrambled, game.views(states, seats=seats)):
            assert np.array_equal(game.observe(other, encoding, seats=seats)[0], observations)
        assert not masks[states["seat"] != seat].any()


@pytest.mark.slow
@given(table_options("bluff"), RANDOMS)
def test_twin_games_look_alike_until_a_changed_card_comes_out(options, rng):
    """Unlike scrambling a state, this also catches a secret that leaks into a public field."""
    options |= {"give_take": False}
    deck, hand = rng.sample(ALL_CARDS, 52), options["hand"]
    first_flip, flips_alike = options["players"] * hand, rng.randrange(1, 6)
    kept = {*range(hand), *range(first_flip, first_flip + flips_alike)}
    pool = rng.sample(
        [card for place, card in enumerate(deck) if place not in kept], 52 - len(kept)
    )
    twin_deck = [card if place in kept else pool.pop() for place, card in enumerate(deck)]
    twins = [pyragym.aec_env("drinking-bluff", render_mode="ansi", **options) for _ in range(2)]
    for env, cards in zip(twins, (deck, twin_deck), strict=True):
        env.reset(seed=0, options={"deck": cards})
    assert real_hands(twins[0])[1:] != real_hands(twins[1])[1:]

    while twins[0].batch.states[0].flip < flips_alike:
        views = [env.game.views(env.batch.states, seats=np.array([0])) for env in twins]
        assert same(*views)
        assert np.array_equal(*(env.observe("player_0")["observation"] for env in twins))
        state = twins[0].batch.states[0]
        may_call = state.turn == 0 and not state.replace_shown
        action = rng.choice(
            [a for a, m in twins[0].legal_moves().items() if may_call or m != "call"]
        )
        for env in twins:
            env.step(action)


@pytest.mark.slow
@given(table_options(), RANDOMS)
def test_suits_never_matter(options, rng):
    deck = rng.sample(ALL_CARDS, 52)
    suits = {rank: rng.sample("cdhs", 4) for rank in "A23456789TJQK"}
    twins = [pyragym.aec_env("drinking-bluff", **options) for _ in range(2)]
    twins[0].reset(seed=0, options={"deck": deck})
    twins[1].reset(seed=0, options={"deck": [card[0] + suits[card[0]].pop() for card in deck]})
    while legal := twins[0].legal_moves():
        assert np.array_equal(*(env.last()[0]["observation"] for env in twins))
        action = rng.choice(list(legal))
        for env in twins:
            env.step(action)
    assert np.array_equal(*(rank_of(env.batch.states["pictures"]) for env in twins))


@given(table_options(), RANDOMS)
def test_no_seat_ever_loses_more_than_a_forfeit_costs(options, rng):
    env = pyragym.aec_env("drinking-bluff", **options)
    env.reset(seed=rng.randrange(1000))
    bounds, rewards = [], []
    while legal := env.legal_moves():
        bounds.append(payoffs.worst_remaining_payoff(env.batch.states[0]))
        # Everyone goes for seat 0.
        at_zero = [action for action, name in legal.items() if name in ("claim 0", "give 0")]
        env.step(rng.choice(at_zero or list(legal)))
        rewards.append(env.rewards["player_0"])
    assert (np.cumsum(rewards[::-1])[::-1] >= bounds).all()
