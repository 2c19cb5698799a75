"""Klondike in the plainest Python, sharing nothing with the kernels, and checks that use it."""

import copy

from pyragym.envs.core.cards import format_deck
from support.decks import ALL_CARDS, rank, start


def is_red(card):
    return card[1] in "dh"


class KlondikeModel:
    """Every pile is a list with its top card last, the stock too."""

    def __init__(self, deck, draw, redeals, spread_stock):
        self.draw, self.redeals, self.spread_stock = draw, redeals, spread_stock
        self.piles = [deck[n * (n + 1) // 2 : (n + 1) * (n + 2) // 2] for n in range(7)]
        self.face_down = {card for pile in self.piles for card in pile[:-1]}
        self.stock, self.waste = deck[28:][::-1], []
        self.foundations = {suit: [] for suit in "cdhs"}
        self.never_moved, self.never_drawn = set(deck), set(() if spread_stock else self.stock)
        self.idle_left = self.idle_limit = 20 if spread_stock else 60

    def cards_left(self):
        return 52 - sum(map(len, self.foundations.values()))

    def won(self):
        return self.cards_left() == 0

    def turn_stock(self):
        if not self.stock:
            self.stock, self.waste = self.waste[::-1], []
            self.redeals = self.redeals if self.redeals == "unlimited" else self.redeals - 1
            return
        for _ in range(min(self.draw, len(self.stock))):
            self.waste.append(self.stock.pop())

    def in_reach(self):
        """A spread stock is drawn through, on a copy, for more than two whole passes."""
        cards, table = set(self.waste[-1:]), copy.copy(self)
        table.stock, table.waste = list(self.stock), list(self.waste)
        for _ in range(52 if self.spread_stock else 0):
            table.turn_stock()
            cards.update(table.waste[-1:])
        return cards

    def pile_for(self, card):
        def takes(pile):
            if not pile:
                return rank(card) == 13
            return rank(pile[-1]) == rank(card) + 1 and is_red(pile[-1]) != is_red(card)

        order = self.piles
        for number, pile in enumerate(self.piles):
            if pile[:1] == [card] and rank(card) == 13:
                order = self.piles[number:] + self.piles[:number]
        return next(filter(takes, order), None)

    def moves(self):
        """By the names that the product gives them."""
        if self.won() or self.idle_left == 0:
            return set()
        in_reach, moves = self.in_reach(), set()
        for card in in_reach | {pile[-1] for pile in self.piles if pile}:
            if rank(card) == len(self.foundations[card[1]]) + 1:
                moves.add(f"home {card}")
        face_up = {card for pile in self.piles for card in pile} - self.face_down
        for card in in_reach | face_up | {pile[-1] for pile in self.foundations.values() if pile}:
            if (pile := self.pile_for(card)) is not None:
                moves.add(f"move {card} to {pile[-1] if pile else 'empty'}")
        if not self.spread_stock and (self.stock or (self.waste and self.redeals)):
            moves.add("draw" if self.stock else "redeal")
        return moves or ({"resign"} if len(self.never_moved) == 52 and self.spread_stock else moves)

    def play(self, move):
        assert move in self.moves()
        if move == "resign":
            self.never_moved.clear()
            return
        kind, card, *_ = *move.split(), None
        if card is None:
            self.turn_stock()
            is_progress = not self.never_drawn.isdisjoint(self.waste)
            self.never_drawn -= set(self.waste)
        else:
            target = self.foundations[card[1]] if kind == "home" else self.pile_for(card)
            while card in self.stock or card in self.waste[:-1]:
                self.turn_stock()
            sources = [*self.piles, self.waste, *self.foundations.values()]
            source = next(pile for pile in sources if card in pile)
            at = source.index(card)
            target += source[at:]
            del source[at:]
            self.face_down -= set(source[-1:])
            is_progress = card in self.never_moved
            self.never_moved.discard(card)
        self.idle_left = self.idle_limit if is_progress else self.idle_left - (kind != "home")

    def compact(self):
        piles = {card: n for n, pile in enumerate(self.piles, 1) for card in pile}
        stock, waste = (
            {card: depth for depth, card in enumerate(pile[::-1], 1)}
            for pile in (self.stock, self.waste)
        )
        return [
            *(0 if card in self.face_down else piles.get(card, 0) for card in ALL_CARDS),
            *(len(self.face_down.intersection(pile)) for pile in self.piles),
            *(int(card in self.foundations[card[1]]) for card in ALL_CARDS),
            len(self.stock),
            10 if self.redeals == "unlimited" else self.redeals,
            self.idle_left,
            *(0 if card in self.never_drawn else stock.get(card, 0) for card in ALL_CARDS),
            *(waste.get(card, 0) for card in ALL_CARDS),
        ]


def model_after(replay, moves):
    """It refuses any move that it does not allow."""
    states, game = replay.states(), replay.game
    model = KlondikeModel(format_deck(states[0][0]["cards"]).split(), **game.options)
    for state, action in zip(states, replay.moves[:moves], strict=False):
        model.play(game.family.action_name(state[0], action))
    return model


def is_won_in_the_model(replay):
    return model_after(replay, len(replay.moves)).won()


def with_hidden_cards_shuffled(replay, moves, rng):
    """Its deck, in which the cards change places that the model has not shown after some moves."""
    model, deck = model_after(replay, moves), format_deck(replay.first_state()[0]["cards"]).split()
    hidden = sorted(model.face_down | model.never_drawn)
    swaps = dict(zip(hidden, rng.permutation(hidden), strict=True))
    return " ".join(swaps.get(card, card) for card in deck)


def dealt(tops, preset="klondike-classic", beneath=None):
    """An env with these cards face up, from the left, and any others at the places `beneath`."""
    chosen = dict(zip((0, 2, 5, 9, 14, 20, 27), tops.split(), strict=True)) | (beneath or {})
    spare = [card for card in ALL_CARDS if card not in chosen.values()]
    return start(preset, [chosen.get(place) or spare.pop() for place in range(52)])


def play(env, name):
    (action,) = [action for action, move in env.legal_moves().items() if move == name]
    return env.step(action)
