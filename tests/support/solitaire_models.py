"""The solitaires in the plainest Python, sharing nothing with the kernels."""

import functools
import itertools

from support.decks import rank

GONE, FACE_DOWN = 0, 14


class Solitaire:
    def unseen(self):
        return [4 - sum(rank(card) == r for card in self.seen) for r in range(1, 14)]

    def moves(self):
        """A move is a kind and a set of cards."""
        if self.won():
            return set()
        removals = self.removals()
        return removals if removals and self.must_remove else removals | self.stock_moves()


class TriPeaksModel(Solitaire):
    FIRST_COVER = (3, 5, 7, 9, 10, 12, 13, 15, 16, 18, 19, 20, 21, 22, 23, 24, 25, 26)

    def __init__(self, deck, wrap, must_remove):
        self.wrap, self.must_remove = wrap, must_remove
        self.layout = dict(enumerate(deck[:28]))
        self.waste, self.stock = [deck[28]], deck[29:]
        self.run = self.longest_run = 0

    @property
    def seen(self):
        return self.waste + [card for slot, card in self.layout.items() if self.is_face_up(slot)]

    def is_face_up(self, slot):
        if slot >= 18:
            return True
        cover = self.FIRST_COVER[slot]
        return cover not in self.layout and cover + 1 not in self.layout

    is_free = is_face_up

    def removals(self):
        gaps = (1, 12) if self.wrap else (1,)
        return {
            ("play", frozenset([card]))
            for slot, card in self.layout.items()
            if self.is_free(slot) and abs(rank(card) - rank(self.waste[-1])) in gaps
        }

    def stock_moves(self):
        return {("draw", frozenset())} if self.stock else set()

    def play(self, move):
        kind, cards = move
        if kind == "draw":
            self.waste.append(self.stock.pop(0))
            self.run = 0
        else:
            self.layout = {slot: card for slot, card in self.layout.items() if card not in cards}
            self.waste += cards
            self.run += 1
            self.longest_run = max(self.longest_run, self.run)

    def cards_left(self):
        return len(self.layout)

    def won(self):
        return not self.layout

    def compact(self, slots=28):
        layout = [GONE] * slots
        for slot, card in self.layout.items():
            layout[slot] = rank(card) if self.is_face_up(slot) else FACE_DOWN
        return [*layout, rank(self.waste[-1]), len(self.stock), *self.unseen()]


class LevelModel(TriPeaksModel):
    def __init__(
        self, deck, layout, stock, wrap, must_remove, ace_starts, dead_king, top="last", name=None
    ):
        self.wrap, self.must_remove, self.dead_king = wrap, must_remove, dead_king
        lines = layout.splitlines()
        top = len(lines) - 1 if top == "last" else top - 1
        self.marks = [
            (row, column, mark)
            for row, line in enumerate(lines)
            for column, mark in enumerate(line)
            if mark != " "
        ]
        size = len(self.marks)
        if ace_starts:
            deck.remove("As")
            deck.insert(size, "As")
        self.layout = dict(enumerate(deck[:size]))
        self.waste, self.stock = [deck[size]], deck[size + 1 :][:stock]
        self.run = self.longest_run = 0
        self.is_new = True
        self.covers = [
            {
                other
                for other, (r, c, _) in enumerate(self.marks)
                if (row + 1 == r <= top or row - 1 == r >= top) and abs(c - column) <= 1
            }
            for row, column, _ in self.marks
        ]

    def is_free(self, slot):
        return not self.covers[slot] & self.layout.keys()

    def is_face_up(self, slot):
        return self.marks[slot][2] == "o" or self.is_free(slot)

    def removals(self):
        return set() if self.dead_king and rank(self.waste[-1]) == 13 else super().removals()

    def moves(self):
        return super().moves() or ({("resign", frozenset())} if self.is_new else set())

    def play(self, move):
        self.is_new = False
        if move[0] != "resign":
            super().play(move)

    def beneath(self, slot):
        """All the slots that wait for this one."""
        waiting, found = set(), {slot}
        while found:
            found = {lower for lower, covers in enumerate(self.covers) if covers & found}
            waiting |= found
        return len(waiting)

    def compact(self):
        return super().compact(len(self.marks))


class AnyLevelModel(LevelModel):
    """With the observation of Level-v0."""

    def compact(self):
        slots, padding = range(len(self.marks)), [0] * (51 - len(self.marks))
        columns = (
            [slot in self.layout and self.is_free(slot) for slot in slots],
            [self.beneath(slot) for slot in slots],
            [row for row, _, _ in self.marks],
            [column for _, column, _ in self.marks],
        )
        level = [value for column in columns for value in column + padding]
        return [*TriPeaksModel.compact(self, 51), *level, self.wrap, self.must_remove]


class PyramidModel(Solitaire):
    PLACES = tuple((row, column) for row in range(7) for column in range(row + 1))

    def __init__(self, deck, relaxed, redeals, covering_pairs, draw, open_stock, must_remove):
        self.relaxed, self.redeals, self.covering_pairs = relaxed, redeals, covering_pairs
        self.draw, self.open_stock, self.must_remove = draw, open_stock, must_remove
        self.pyramid = dict(zip(self.PLACES, deck, strict=False))
        self.stock, self.waste = deck[28:], []
        self.removed_in_pass = [0]
        self.seen = set(deck[:28])
        self.look()

    def look(self):
        self.seen |= set(self.waste)
        if self.open_stock:
            self.seen |= set(self.stock[:1])

    def lying_on(self, row, column):
        above = [(row + 1, column), (row + 1, column + 1)]
        return [self.pyramid[place] for place in above if place in self.pyramid]

    def removals(self):
        free = [card for place, card in self.pyramid.items() if not self.lying_on(*place)]
        reach = free + self.waste[-1:] + (self.stock[:1] if self.open_stock else [])
        pairs = list(itertools.combinations(reach, 2))
        if self.covering_pairs:
            for place, card in self.pyramid.items():
                covers = self.lying_on(*place)
                if len(covers) == 1 and covers[0] in free:
                    pairs.append((card, covers[0]))
        kings = {("king", frozenset([card])) for card in reach if rank(card) == 13}
        return kings | {("pair", frozenset(p)) for p in pairs if rank(p[0]) + rank(p[1]) == 13}

    def stock_moves(self):
        if self.stock:
            return {("draw", frozenset())}
        if self.redeals == "unlimited":
            may_redeal = self.removed_in_pass[-2:] != [0, 0]
        else:
            may_redeal = len(self.removed_in_pass) <= self.redeals
        return {("redeal", frozenset())} if self.waste and may_redeal else set()

    def play(self, move):
        kind, cards = move
        if kind == "draw":
            self.waste += self.stock[: self.draw]
            self.stock = self.stock[self.draw :]
        elif kind == "redeal":
            self.stock, self.waste = self.waste, []
            self.removed_in_pass.append(0)
        else:
            self.pyramid = {at: card for at, card in self.pyramid.items() if card not in cards}
            self.stock = [card for card in self.stock if card not in cards]
            self.waste = [card for card in self.waste if card not in cards]
            self.removed_in_pass[-1] += len(cards)
        self.look()

    def cards_left(self):
        return len(self.pyramid) + (0 if self.relaxed else len(self.stock) + len(self.waste))

    def won(self):
        return self.cards_left() == 0

    def compact(self):
        layout = [rank(self.pyramid[at]) if at in self.pyramid else GONE for at in self.PLACES]
        stock = [rank(card) if card in self.seen else FACE_DOWN for card in self.stock]
        waste = [rank(card) for card in reversed(self.waste)]
        piles = (stock + [GONE] * 24)[:24] + (waste + [GONE] * 24)[:24]
        passes = self.removed_in_pass
        redeals = 10 if self.redeals == "unlimited" else self.redeals - len(passes) + 1
        idle = len(list(itertools.takewhile(lambda removed: removed == 0, passes[::-1])))
        return [*layout, *piles, *self.unseen(), redeals, min(idle, 2)]


MODELS = {
    "pyramid": PyramidModel,
    "tripeaks": TriPeaksModel,
    "golf": functools.partial(LevelModel, layout="o o o o o o o\n" * 5),
    "black-hole": functools.partial(LevelModel, layout=("o " * 17 + "\n") * 3),
    "level": AnyLevelModel,
}


def parse_move(name):
    kind, *cards = name.split()
    return kind, frozenset(cards)
