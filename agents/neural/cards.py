"""`--network cards` and `cards-gru`: a graph network over the cards and ranks of an observation.

No weight belongs to one rank, so what it learns about sevens holds for eights, and on any layout.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from pyragym.agents.core.card_graph import Cards, Graph, count_kinds, graph_of
from pyragym.agents.families import agents_for
from pyragym.agents.neural.built_in import linear
from pyragym.agents.neural.edges import add_along, from_each, take
from pyragym.envs.compiled.jit import Array
from pyragym.envs.core.cards import RANKS
from pyragym.envs.core.encoding import Encoding
from pyragym.envs.errors import UserError
from pyragym.envs.games import Game


class _Units(NamedTuple):
    cards: Tensor  # [card, unit]
    ranks: Tensor  # [row and rank, unit]
    whole: Tensor  # [row, unit]


class _Round(nn.Module):
    """Messages go from card to card, then to their ranks, between ranks, and back to the cards."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.from_beneath = linear(width, width, 0.5, bias=False)
        self.in_pairs = linear(2 * width, 2 * width, 0.5)
        self.from_partners = linear(width, width, 0.5, bias=False)
        self.from_rank = linear(width, width, 0.5, bias=False)

    def gather(self, units: _Units, graph: Graph) -> _Units:
        cards = add_along(units.cards.clone(), self.from_beneath(units.cards), graph.lies_on)
        if len(graph.buried):
            ends = graph.buried.ravel()
            pairs = take(units.cards, ends).view(len(graph.buried), -1)
            cards = add_along(cards, self.in_pairs(pairs).view(len(ends), -1), from_each(ends))
        ranks = add_along(units.ranks.clone(), cards.relu_(), graph.ranks)
        return _Units(cards, ranks, units.whole)

    def answer(self, units: _Units, graph: Graph) -> _Units:
        cards, ranks, whole = units
        ranks = add_along(ranks.clone(), self.from_partners(ranks), graph.partners)
        cards = add_along(cards.clone(), self.from_rank(ranks.relu_()), graph.ranks[:, ::-1])
        return _Units(cards.relu_(), ranks, whole)


class CardsNetwork(nn.Module):
    """`hidden` has a width for each round."""

    def __init__(self, game: Game, encoding: Encoding, hidden: Sequence[int]) -> None:
        super().__init__()
        if agents_for(game).cards is None:
            raise UserError(f"{game} does not declare its cards, which this network needs; use mlp")
        if encoding.name not in ("float", "compact", "table"):
            raise UserError(f"this network reads float, compact or table, and not {encoding.name}")
        if len(set(hidden)) != 1:
            raise UserError("this network needs the same width for each round, as in hidden=16,16")
        self._game, self._encoding, self._width = game, encoding, hidden[0]
        width, wider = hidden[0], 2 * hidden[0]
        blank = self._read(torch.zeros(1, encoding.size))
        piles = len(blank.piles)

        self.kinds = nn.Parameter(0.4 * torch.randn(count_kinds(piles), width))
        self.pile_facts = nn.ModuleDict()
        for index, pile in enumerate(blank.piles):
            if pile.facts is not None:
                self.pile_facts[str(index)] = linear(pile.facts.shape[2], width, 1.0, bias=False)
        self.facts = linear(sum(field.shape[1] for field in blank.facts), wider, 2.0)
        self.rank_facts = linear(len(blank.by_rank) + 1, width, 2.0, bias=False)
        self.whole_to_ranks = linear(wider, width, 0.5)
        self.rounds = nn.ModuleList(_Round(width) for _ in hidden)

        self.pool = linear((piles + 1) * width, wider, 1.0)
        self.think = linear(wider, wider)
        self.whole_to_cards = linear(wider, width, 0.5)
        self.weigh = linear(width, width, 1.0, bias=False)
        self.score = linear(width, 1, 0.01)
        self.policy = linear(wider, game.action_count, 0.01)  # nearly uniform at first
        self.value = linear(wider, 1, 0.1)

    def forward(self, observations: Tensor) -> Any:
        return self._decide(*self._look(observations))

    def _read(self, observations: Tensor) -> Cards:
        read = agents_for(self._game).cards
        assert read
        return read(self._game, self._encoding.split(observations.detach().cpu().numpy()))

    def _squashed(self, numbers: Array) -> Tensor:
        """A count of cards comes out alike, whether it was observed whole or in quarters."""
        scale = 1 if self._encoding.name == "compact" else 4
        return torch.from_numpy(np.log1p(scale * numbers, dtype=np.float32)).to(self.kinds.device)

    def _look(self, observations: Tensor) -> tuple[_Units, Graph]:
        """Up to the middle of the first round, when each rank has heard from its cards."""
        seen = self._read(observations)
        graph, start = graph_of(seen), 0
        cards = add_along(self._zeros(len(graph.kinds) // 3), self.kinds, graph.kinds)
        for index, pile in enumerate(seen.piles):
            if pile.facts is not None:
                rows, places = np.nonzero(pile.ranks)
                facts = self.pile_facts[str(index)](self._squashed(pile.facts[rows, places]))
                cards = add_along(cards, facts, from_each(graph.nodes[rows, start + places]))
            start += pile.ranks.shape[1]

        whole = self.facts(self._squashed(np.hstack(seen.facts))).relu_()
        partners = np.broadcast_to(np.bitwise_count(seen.partners), (len(whole), RANKS))
        by_rank = self._squashed(np.stack([*seen.by_rank, partners], 2))
        ranks = self.rank_facts(by_rank - 1) + self.whole_to_ranks(whole)[:, None]
        units = _Units(cards.relu_(), ranks.view(-1, self._width), whole)
        return self.rounds[0].gather(units, graph), graph  # type: ignore[operator]

    def _decide(self, units: _Units, graph: Graph) -> tuple[Tensor, Tensor]:
        """A logit comes from the whole position, plus a score for each free card that it names."""
        each: Any
        for index, each in enumerate(self.rounds):
            units = each.gather(units, graph) if index else units
            units = each.answer(units._replace(ranks=units.ranks.relu_()), graph)
        cards, ranks, whole = units

        rows, piles = len(whole), self.pool.in_features // self._width - 1
        tops = add_along(self._zeros(rows * piles), cards, graph.free).view(rows, -1)
        pooled = torch.cat([ranks.view(rows, RANKS, -1).mean(1), tops / 4], 1)
        whole = self.think((whole + self.pool(pooled)).relu_()).relu_()

        nodes, free_rows = graph.free[:, 0], graph.free[:, 1] // piles
        free = self.weigh(take(cards, nodes))
        free = add_along(free, self.whole_to_cards(whole), from_each(free_rows)[:, ::-1])
        logits = self.policy(whole)
        named = add_along(
            logits.new_zeros(logits.numel(), 1), self.score(free.relu_()), graph.named
        )
        return logits + named.view_as(logits), self.value(whole)

    def _zeros(self, rows: int) -> Tensor:
        return self.kinds.new_zeros(rows, self._width)


class CardsGru(CardsNetwork):
    """Each rank keeps a small state: a sum of what has happened to its cards, with a forget gate.

    Half of it adds up the cards that came into sight, such as a hand. The rest adds up events,
    such as a removal, which it tells apart by the change in those cards and by the whole position.
    Unlike a full GRU's, the gate does not read the state, so the steps of a sequence cost little.
    """

    def __init__(self, game: Game, encoding: Encoding, hidden: Sequence[int]) -> None:
        super().__init__(game, encoding, hidden)
        width, half = self._width, max(self._width // 2, 1)
        self.of_change = linear(width, width, 1.5, bias=False)
        self.of_position = linear(width, width, 0.5)
        self.write_cards = linear(width, half, 0.3, bias=False)
        self.write_events = linear(width, half, 0.3, bias=False)
        self.forget = linear(width, 2 * half, 1.0)
        self.recall = linear(2 * half, width, 2.0, bias=False)
        # A gate that begins nearly shut keeps a card for long enough to learn its worth.
        self.forget.bias = nn.Parameter(torch.linspace(-7, -3, half).repeat(2))

    def initial_state(self, games: int) -> tuple[Tensor, Tensor]:
        """For each rank, its sum, and its cards in sight at the step before."""
        sums, sight = self.recall.in_features, self._width
        return torch.zeros(games, RANKS, sums), torch.zeros(games, RANKS, sight)

    def forward(self, observations: Tensor, state: Any) -> Any:  # type: ignore[override]
        starts = torch.zeros(1, len(observations), dtype=torch.bool, device=observations.device)
        logits, values, state = self.unroll(observations[None], starts, state)
        return logits[0], values[0], state

    def unroll(self, observations: Tensor, starts: Tensor, state: Any) -> tuple[Any, ...]:
        """As `forward` at each step, but faster. All but the state are [step, game, ...]."""
        units, graph = self._look(observations.flatten(0, 1))
        (total, before), goes_on, shape = (
            state,
            ~starts[..., None, None],
            (*starts.shape, RANKS, -1),
        )
        ranks = units.ranks.view(shape)
        sight = add_along(torch.zeros_like(units.ranks), units.cards, graph.ranks).view(shape)
        change = sight - torch.cat([before[None], sight[:-1]]) * goes_on
        events = (self.of_change(change) + self.of_position(ranks)).relu_() * _is_any(change)
        written = torch.cat([self.write_cards(change.relu()), self.write_events(events)], -1)
        kept = (1 - self.forget(ranks).sigmoid() * _is_any(sight)) * goes_on

        totals = []
        for step_written, step_kept in zip(written, kept, strict=True):
            total = torch.addcmul(step_written, step_kept, total)
            totals.append(total)
        ranks = ranks + self.recall(torch.stack(totals).tanh())
        logits, values = self._decide(units._replace(ranks=ranks.flatten(0, 2)), graph)
        return logits.view(*starts.shape, -1), values.view(starts.shape), (total, sight[-1])


def _is_any(units: Tensor) -> Tensor:
    """Whether any of a rank's units is more than a rounding error."""
    return units.detach().abs().amax(-1, keepdim=True) > 1e-3
