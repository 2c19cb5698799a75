"""A network for TriPeaks that treats every rank alike, and so learns from far fewer games.

What it knows of a rank is how many of its cards are face up, what those would uncover, and whether
one is the waste top. To that it adds the count of the unseen cards, if its observation has one.
"""

import torch
from torch import Tensor, nn

RANKS, SLOTS = 13, 28
SLOT_WIDTH, RANK_WIDTH, MEMORY = 8, 32, 4
_FIELDS = (SLOTS * RANKS, SLOTS, SLOTS, RANKS, 1)  # of the table observation


def with_neighbours(units: Tensor, reach: int) -> Tensor:
    """For each rank, the units of the ranks within `reach` of it, side by side."""
    padded = nn.functional.pad(units, (0, 0, reach, reach))
    return torch.cat([padded[:, first : first + RANKS] for first in range(2 * reach + 1)], 2)


class RankNetwork(nn.Module):
    def __init__(self, observation_size: int, action_count: int, extra: int = 0) -> None:
        super().__init__()
        extra += observation_size > sum(_FIELDS)  # a unit for the count
        self.slots = nn.Linear(2 * SLOTS, SLOTS * SLOT_WIDTH)
        self.whole = nn.Linear(2 * SLOTS + 1, RANK_WIDTH)
        self.first = nn.Linear(5 * (3 + SLOT_WIDTH + extra), RANK_WIDTH)
        self.second = nn.Linear(3 * RANK_WIDTH, RANK_WIDTH)
        self.query = nn.Linear(RANK_WIDTH, SLOT_WIDTH + 1)
        self.draw_and_value = nn.Sequential(
            nn.Linear(3 * RANK_WIDTH, 64), nn.ReLU(), nn.Linear(64, 2)
        )

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        count = observations[:, sum(_FIELDS) :]
        return self.decide(observations, 2 * count.view(len(count), RANKS, count.shape[1] // RANKS))

    def decide(self, observations: Tensor, extra: Tensor) -> tuple[Tensor, Tensor]:
        """`extra` is [game, rank, unit]: the count, a memory, or nothing."""
        layout, face_down, _, top, stock = observations[:, : sum(_FIELDS)].split(_FIELDS, 1)
        layout, top = layout.reshape(-1, SLOTS, RANKS), top[:, :, None]
        # Each slot is described by the shape of the layout alone. Its last unit counts its card.
        shape = torch.cat([face_down, layout.sum(2)], 1)
        slots = self.slots(shape).relu().view(-1, SLOTS, SLOT_WIDTH)
        slots = nn.functional.pad(slots, (0, 1), value=1.0)
        whole = self.whole(torch.cat([shape, 4 * stock], 1))
        # Each rank sums the slots of its cards. The ones let its neighbours tell it from padding.
        ranks = torch.cat([layout.mT @ slots, top, torch.ones_like(top), extra], 2)
        ranks = (self.first(with_neighbours(ranks, 2)) + whole[:, None]).relu()
        ranks = self.second(with_neighbours(ranks, 1)).relu()
        # A card's logit comes from its rank and its slot together.
        plays = (layout @ self.query(ranks) * slots).sum(2)
        pooled = torch.cat([ranks.mean(1), (ranks * top).sum(1), whole.relu()], 1)
        draw, value = self.draw_and_value(pooled).split(1, 1)
        return torch.cat([plays, draw], 1), value


class RankGru(RankNetwork):
    """In place of the count, each rank has a small GRU, which sees whether it is the waste top.

    They share their weights. The update gate begins nearly shut, but for when the rank is on top,
    so the state begins as a rough tally, which rewards alone would be very slow to teach.
    """

    def __init__(self, observation_size: int, action_count: int) -> None:
        super().__init__(observation_size, action_count, extra=MEMORY)
        self.cell, update_gate = nn.GRUCell(1, MEMORY), slice(MEMORY, 2 * MEMORY)
        nn.init.constant_(self.cell.bias_hh[update_gate], 7)
        nn.init.uniform_(self.cell.weight_ih[update_gate], -1.7, -1.3)

    def initial_state(self, games: int) -> Tensor:
        return torch.zeros(games, RANKS, MEMORY)

    def forward(self, observations: Tensor, state: Tensor) -> tuple[Tensor, ...]:
        starts = torch.zeros(1, len(state), dtype=torch.bool)
        logits, values, state = self.unroll(observations[None], starts, state)
        return logits[0], values[0], state

    def unroll(self, observations: Tensor, starts: Tensor, state: Tensor) -> tuple[Tensor, ...]:
        watched, states = 4 * observations.split(_FIELDS, 2)[3].reshape(len(starts), -1, 1), []
        for inputs, goes_on in zip(watched, ~starts[..., None, None], strict=True):
            state = self.cell(inputs, (state * goes_on).flatten(0, 1)).view_as(state)
            states.append(state)
        logits, values = self.decide(observations.flatten(0, 1), 3 * torch.cat(states))
        return logits.unflatten(0, starts.shape), values.view(starts.shape), state
