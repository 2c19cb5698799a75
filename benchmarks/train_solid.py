"""Train `solid`, and ship it: python benchmarks/train_solid.py.

It learns against itself, from the values that `exploit`'s search of the turn would find. A table of
self-play is a draw from exactly that search's beliefs, so each claim is searched at the true table:
every target, answer and slot, weighed by the policy's own chances. Unlike PPO's advantages, these
values have no noise from the moves that were sampled, or from later flips.
"""

import copy

import numpy as np
import torch
from combinations import sample_games
from torch import Tensor
from train_across_options import Mixture

from pyragym.agents.core.features import size_of
from pyragym.agents.neural import shipped
from pyragym.agents.neural.weights import save_network
from pyragym.envs.compiled.jit import Array, States, take_states
from pyragym.envs.drinking.state import RESPONDING, SHOWING
from pyragym.envs.games import Game, make_game
from pyragym.seeds import TRAINING
from pyragym.train.learners import torch_threads
from pyragym.train.ppo.policies import LegalMoves, MoveScoringPolicy
from pyragym.train.settings import Settings

UPDATES, TABLES, LEARNING_RATE = 12_000, 768, 4e-3
# In sips. The barrier keeps every move alive: one that entropy alone lets fade has no gradient.
FIRST_BARRIER, LAST_BARRIER, ENTROPY = 0.05, 0.001, 0.1
MAGNET, AVERAGING = 0.3, 0.98
TREMBLE = 0.003  # added to the chance of reaching a choice, so that it can answer any move

# All that it goes by. One who knows its policy would gain from any sway of the other features.
SEEN = {
    *("kind", "stake", "call_raise", "flips_left", "players", "held", "unplaced"),
    *("claimer", "target", "bystanders", "other", "is_second_claim", "two_claims"),
    *("cards_are_replaced", "chance_of_proof", "forgetfulness", "their_forgetfulness"),
}


def many_tables() -> Game:
    """Four games in five have the usual rules."""
    usual = [make_game("drinking-bluff", players=n) for n in (*[2] * 6, *[4] * 8, 3, 6, 8)]
    forgetful = [make_game("drinking-memory", players=n) for n in (2, 4, 4)]
    others = sample_games("drinking-bluff", 500, seed=1, mode=["bluff"], objective=["net"])
    largest = make_game("drinking-bluff", players=8)
    return Mixture(largest.preset, largest.options, (usual + forgetful) * 100 + others)


def blind_policy(game: Game) -> MoveScoringPolicy:
    """The weights of the features that it must not see start at zero, and get no gradient."""
    policy = MoveScoringPolicy(game, Settings(encoding=3))
    fields, weight = policy.move_features.fields, policy.layers[0].weight
    seen = torch.tensor([field.name in SEEN for field in fields for _ in range(size_of((field,)))])
    weight.data *= 2 * seen
    weight.register_hook(lambda gradient: gradient * seen)
    return policy


def put_states(states: States, rows: Array, new: States) -> None:
    as_bytes = np.dtype((np.void, states.itemsize))
    states.view(as_bytes)[rows] = new.view(as_bytes)


class Learner:
    def __init__(self, game: Game) -> None:
        self.game, self.policy, self.rng = game, blind_policy(game), np.random.default_rng(0)
        self.average = copy.deepcopy(self.policy).requires_grad_(False)
        # With momentum, the bluffs and the calls circle the equilibrium ever more widely.
        self.optimizer = torch.optim.Adam(self.policy.parameters(), betas=(0.0, 0.999))
        self.tables, self.barrier = self.deal(TABLES), FIRST_BARRIER

    def deal(self, count: int) -> States:
        return self.game.deal(self.rng.integers(TRAINING.start, TRAINING.stop, count))

    def update(self, used: float) -> None:
        self.barrier = FIRST_BARRIER * (LAST_BARRIER / FIRST_BARRIER) ** used
        loss, _, self.tables = self.search(self.tables, np.ones(TABLES, np.float32))
        ended = np.flatnonzero(self.tables["legal"] == 0)
        put_states(self.tables, ended, self.deal(len(ended)))

        self.optimizer.param_groups[0]["lr"] = LEARNING_RATE * (1 - used)
        self.optimizer.zero_grad()
        (loss / TABLES).backward()
        self.optimizer.step()
        for old, new in zip(self.average.parameters(), self.policy.parameters(), strict=True):
            old.lerp_(new.detach(), 1 - AVERAGING)

    def search(self, states: States, reach: Array) -> tuple[Tensor, Array, States]:
        """To the end of each claim: the loss, each seat's expected gain, and one sampled ending."""
        features, rows, actions = self.policy.move_features.describe(self.game.views(states))
        moves = LegalMoves(features, actions, np.bincount(rows))
        logs, magnet_logs = (
            policy(moves, None).log_probabilities.T.ravel()[moves.cells]
            for policy in (self.policy, self.average)
        )
        chances = logs.detach().exp().numpy()

        after = self.game.after(take_states(states, rows), actions)
        loss, gains = torch.zeros(()), after["rewards"].astype(np.float32)
        unsettled = np.flatnonzero(np.isin(after["phase"], (RESPONDING, SHOWING)))
        if len(unsettled):
            further = take_states(after, unsettled), (reach[rows] * chances)[unsettled]
            loss, later_gains, endings = self.search(*further)
            gains[unsettled] += later_gains
            put_states(after, unsettled, endings)

        own_gains = torch.from_numpy(gains[np.arange(len(rows)), states["seat"][rows]])
        costs = ENTROPY * logs + MAGNET * (logs - magnet_logs) - own_gains
        by_move = logs.exp() * costs - self.barrier * logs
        loss = loss + torch.from_numpy(reach[rows] + TREMBLE) @ by_move

        firsts = moves.counts.cumsum() - moves.counts
        raced = np.lexsort((self.rng.exponential(size=len(rows)) / (chances + 1e-20), rows))
        expected = np.add.reduceat(gains * chances[:, None], firsts)
        return loss, expected, take_states(after, raced[firsts])


def main() -> None:
    torch.manual_seed(0)
    game = many_tables()
    learner = Learner(game)
    for update in range(UPDATES):
        learner.update(update / UPDATES)
        print(f"{update + 1:,} of {UPDATES:,} updates", end="\r", flush=True)
    training = {"command": "python benchmarks/train_solid.py", "claims": UPDATES * TABLES}
    save_network(shipped.network_file(game, "solid"), learner.average.export(), game, training)


if __name__ == "__main__":
    with torch_threads(1):
        main()
