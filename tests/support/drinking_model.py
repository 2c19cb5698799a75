"""The drinking game in the plainest Python, as a generator that yields each decision."""

from support.decks import rank


class DrinkingModel:
    def __init__(self, deck, options):
        self.options = {"claims_per_card": 1, "replace_shown": False} | options
        self.players, self.cap = options["players"], options["cap"]
        self.seats = range(self.players)
        ranks, suits = options.get("ranks", 13), "cdhs"[: options.get("copies", 4)]
        self.reserve = [card for card in deck if rank(card) <= ranks and card[1] in suits]
        self.hands = [self.take(options["hand"]) for _ in self.seats]
        rows = options["rows"]
        self.flips = [
            (row, card) for row in range(1, rows + 1) for card in self.take(rows - row + 1)
        ]
        self.given, self.drunk = [0] * self.players, [0] * self.players
        self.lies, self.calls_won = [0] * self.players, [0] * self.players
        self.taken, self.decided = 0, set()

    def take(self, count):
        cards, self.reserve = self.reserve[:count], self.reserve[count:]
        return cards

    def play(self, before_flip):
        """Yields (seat, the names of its moves), and is sent the move chosen."""
        for flip, (row, card) in enumerate(self.flips):
            before_flip(flip)
            for seat in self.seats:
                sips = min(self.matches(seat, card) * row, self.cap)
                if self.options["give_take"] and row in (2, 4) and row != self.options["rows"]:
                    self.drunk[seat] += sips
                    self.taken += sips
                elif self.options["mode"] == "quick":
                    for _ in range(sips):
                        move = yield from self.ask(seat, self.at_others("give", seat))
                        self.settle(seat, int(move[-1]), 1)
                else:
                    yield from self.claims(seat, row, card)
        for seat in self.seats:
            if seat not in self.decided:
                yield seat, {"continue"}

    def claims(self, seat, row, card):
        stake, masked, discarded_proofs = min(row, self.cap), set(), 0
        for needed in range(1, self.options["claims_per_card"] + 1):
            move = yield from self.ask(seat, {"pass"} | self.at_others("claim", seat))
            if move == "pass":
                return
            target = int(move[-1])
            if (yield from self.ask(target, {"drink", "call"})) == "drink":
                self.lies[seat] += self.matches(seat, card) + discarded_proofs < needed
                self.settle(seat, target, stake)
                continue
            slots = set(range(self.options["hand"])) - masked
            slot = int((yield from self.ask(seat, {f"show {slot}" for slot in slots}))[-1])
            proved = rank(self.hands[seat][slot]) == rank(card)
            if self.options["replace_shown"] and self.reserve:
                (self.hands[seat][slot],) = self.take(1)
                discarded_proofs += proved
            else:
                masked.add(slot)
            if not proved:
                self.calls_won[target] += 1
                self.settle(target, seat, min(2 * stake, self.cap))
                return
            self.settle(seat, target, min(2 * stake, self.cap))

    def ask(self, seat, moves):
        self.decided.add(seat)
        return (yield seat, moves)

    def at_others(self, kind, seat):
        return {f"{kind} {other}" for other in self.seats if other != seat}

    def matches(self, seat, card):
        return sum(rank(held) == rank(card) for held in self.hands[seat])

    def settle(self, giver, drinker, sips):
        self.given[giver] += sips
        self.drunk[drinker] += sips

    def titles(self):
        counts = {
            "pyramid_king": self.given,
            "heavy_hitter": self.drunk,
            "best_liar": self.lies,
            "eagle_eye": self.calls_won,
        }
        return {name: [0 < c == max(count) for c in count] for name, count in counts.items()}

    def payoffs(self, is_over):
        if self.options["objective"] == "net":
            return [given - drunk for given, drunk in zip(self.given, self.drunk, strict=True)]
        if self.options["objective"] == "sober":
            return [-drunk for drunk in self.drunk]
        kings, hitters, *_ = self.titles().values()
        return [
            is_over * (king / max(sum(kings), 1) - hitter / max(sum(hitters), 1))
            for king, hitter in zip(kings, hitters, strict=True)
        ]
