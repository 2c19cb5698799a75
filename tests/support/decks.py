"""Decks as lists of names, and hand-built positions."""

import pyragym

RANKS = "A23456789TJQK"
ALL_CARDS = [rank + suit for rank in RANKS for suit in "cdhs"]


def rank(card):
    return RANKS.index(card[0]) + 1


def deck_with(ranks_by_place):
    """A deck with the given ranks in the given places, and the other cards in order around them."""
    spare = list(ALL_CARDS)
    deck = [None] * 52
    for place, wanted in ranks_by_place.items():
        deck[place] = next(card for card in spare if card[0] == wanted)
        spare.remove(deck[place])
    return [card or spare.pop(0) for card in deck]


def start(game, deck, **keywords):
    env = pyragym.make_env(game, **keywords).unwrapped
    env.reset(options={"deck": deck})
    return env


def play(env, *names):
    """Play moves by their names without suits, such as "pair 6 7". Returns the last step."""
    for name in names:
        (action,) = [a for a, move in env.legal_moves().items() if without_suits(move) == name]
        result = env.step(action)
    return result


def without_suits(move):
    kind, *cards = move.split()
    return " ".join([kind, *(card[0] for card in cards)])


def moves(env):
    return sorted(without_suits(move) for move in env.legal_moves().values())
