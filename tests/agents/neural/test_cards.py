"""The network `cards`: its graph against plain Python, its symmetries, and its two libraries."""

import gymnasium as gym
import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecNormalize

import pyragym
from pyragym.agents.core.card_graph import graph_of
from pyragym.agents.families import agents_for
from pyragym.agents.neural.cards import CardsGru, CardsNetwork
from pyragym.agents.neural.edges import add_along, add_along_by_torch
from pyragym.envs.compiled.bits import bit_indices
from pyragym.envs.core.cards import rank_of
from pyragym.train import train
from support.cli import cli_error, cli_json
from support.games import positions
from support.plug_ins import climb, registered
from support.runs import contents, stop_at, tiny_run

MIDDLE_ON_TOP = pyragym.make_game("level", layout=" ? ?\no o o\n o ?", top=2, wrap=True)
SOLITAIRES = [
    *map(pyragym.make_game, ("tripeaks", "golf-wrap", "black-hole", "pyramid-redeal")),
    *pyragym.random_levels(2, seed=5).variants,
    MIDDLE_ON_TOP,
]


def graph(game, states, observation):
    observations, _ = game.observe(states, game.encoding(observation))
    return graph_of(agents_for(game).cards(game, game.encoding(observation).split(observations)))


def network_of(game, observation="float", kind=CardsNetwork):
    """With weights that are large enough for every input to matter."""
    torch.manual_seed(0)
    network = kind(game, game.encoding(observation), (16, 16))
    network.score.weight.data *= 100
    return network


def pairs(edges, graph, row, slots):
    """The edges within one row's layout, by their slots."""
    slot_of = {node: slot for slot, node in enumerate(graph.nodes[row, :slots].tolist())}
    return {(slot_of[a], slot_of[b]) for a, b in edges.tolist() if a in slot_of and b in slot_of}


@pytest.mark.parametrize("observation", ["compact", "float", "table"])
@pytest.mark.parametrize("game", SOLITAIRES, ids=str)
def test_the_graph_has_what_the_readable_view_has(game, observation):
    states, layout = positions(game, 2, "greedy")[::5].copy(), game.notation.layout
    views, found = game.views(states), graph(game, states, observation)
    ranks = dict(found.ranks.tolist())

    def go_together(one, other):
        if game.family.name == "pyramid":
            return one + other == 13
        return abs(one - other) in ((1, 12) if game.options["wrap"] else (1,))

    for row, view in enumerate(views):
        held = [slot for slot in bit_indices(view.remaining) if slot < layout.size]
        rank = {slot: rank_of(int(view.cards[slot])) for slot in held}
        seen = {s: ranks.get(found.nodes[row, s], row * 13 - 1) - row * 13 + 1 for s in held}
        assert seen == rank and (found.nodes[row, : layout.size] >= 0).sum() == len(held)
        both = [(low, high) for low in held for high in held]
        assert pairs(found.lies_on, found, row, layout.size) == {
            (low, high) for low, high in both if layout.covers[low] >> high & 1
        }
        assert pairs(found.buried, found, row, layout.size) == {
            (low, high)
            for low, high in both
            if layout.blockers[low] >> high & 1 and rank[low] and rank[high]
            if go_together(rank[low], rank[high])
        }
        for action in bit_indices(view.legal):
            named = found.named[found.named[:, 1] == row * game.action_count + action, 0]
            taken = bit_indices(game.family.taken_by(view, action))
            assert sorted(ranks[node] % 13 + 1 for node in found.free[named, 0]) == sorted(
                rank_of(int(view.cards[place])) for place in taken
            )


@pytest.mark.parametrize("game", [*SOLITAIRES, pyragym.make_game("drinking-bluff")], ids=str)
def test_a_rows_outputs_do_not_depend_on_its_batch(game):
    observations = torch.tensor(game.observe(positions(game, 2), game.encoding("float"))[0])
    network = network_of(game)
    together, alone = network(observations), network(observations[-3:-2])
    for all_rows, one_row in zip(together, alone, strict=True):
        assert all_rows[-3:-2].allclose(one_row, atol=1e-4)
        assert not all_rows[:1].allclose(one_row, atol=1e-4)


def test_no_weight_belongs_to_a_rank():
    """With wrap, a deal whose ranks have all gone up by one is the same game."""
    game = pyragym.make_game("golf-wrap")
    observations, _ = game.observe(positions(game, 2), game.encoding("compact"))
    shifted = observations.copy()
    fields = game.encoding("compact").split(shifted)
    for name in ("layout", "waste_top"):
        fields[name][:] = np.where(fields[name], fields[name] % 13 + 1, 0)
    fields["unseen"][:] = np.roll(fields["unseen"], 1, axis=1)
    network = network_of(game, "compact")
    before, after = (network(torch.tensor(x).float())[0] for x in (observations, shifted))
    assert before.allclose(after, atol=1e-3) and before.std() > 0.1


def test_a_dead_king_is_told_from_an_ace():
    for preset, partners_of_a_king in (("golf", [11]), ("golf-strict", []), ("golf-wrap", [0, 11])):
        game = pyragym.make_game(preset)
        edges = graph(game, game.deal([1]), "compact").partners
        assert edges[edges[:, 1] == 12, 0].tolist() == partners_of_a_king


@pytest.mark.parametrize("width", [1, 5, 16])
def test_our_sum_along_edges_and_its_gradient_are_torchs(width):
    """A GPU takes torch's."""
    edges, found = np.random.default_rng(0).integers(7, size=(40, 2), dtype=np.int32), []
    for add in (add_along, add_along_by_torch):
        torch.manual_seed(0)
        inputs = [torch.randn(7, width, requires_grad=True) for _ in range(2)]
        totals = add(inputs[0].clone(), inputs[1], edges)
        found.append([totals, *torch.autograd.grad(totals.sin().sum(), inputs)])
    assert all(ours.allclose(torchs, atol=1e-5) for ours, torchs in zip(*found, strict=True))


@pytest.mark.parametrize("preset", ["tripeaks", "drinking-bluff"])
def test_unrolling_is_stepping_with_a_fresh_state_for_each_game(preset):
    game = pyragym.make_game(preset)
    seen = torch.tensor(game.observe(positions(game, 2)[:12], game.encoding("table"))[0])
    seen, network = seen.view(6, 2, -1), network_of(game, "table", CardsGru)
    starts, state = torch.arange(12).view(6, 2) == 7, network.initial_state(2)
    logits, _, last = network.unroll(seen, starts, state)
    for step in range(6):
        state = tuple(part * ~starts[step, :, None, None] for part in state)
        expected, _, state = network(seen[step], state)
        assert logits[step].allclose(expected, atol=1e-4)
    assert torch.cat(last, 2).allclose(torch.cat(state, 2), atol=1e-5)
    assert not network(seen[5], network.initial_state(2))[0].allclose(expected, atol=1e-3)


@pytest.mark.slow
@pytest.mark.parametrize("game", ["pyramid", "drinking-bluff"])
@pytest.mark.parametrize("network", ["cards", "cards-gru"])
def test_the_weights_depend_neither_on_the_cores_nor_on_a_break(game, network, here):
    def run(out, parallel_batches=3, **keywords):
        changes = {"hidden": (8, 8), "batch_size": 64, "parallel_batches": parallel_batches}
        tiny_run(out, game, network=network, steps=1500, changes=changes, **keywords)

    run("one"), run("in turn", 1)
    with pytest.raises(KeyboardInterrupt):
        run("three", workers=3, progress=stop_at(0.4))
    train(game, out="three", resume=True, workers=3, deals=10, report=False)
    assert contents("one") == contents("three") != contents("in turn")


@pytest.mark.slow
def test_weights_that_learned_on_some_levels_beat_greedy_on_others(here):
    levels, changes = pyragym.random_levels(20, seed=1), {"validations": 0, "parallel_batches": 1}
    run = train(levels, network="cards", steps=300_000, deals=2, changes=changes, report=False)
    result = pyragym.evaluate(
        pyragym.random_levels(20, seed=2), run.folder, 2000, baseline="greedy"
    )
    assert result["agents"][0]["difference_low"] > 0


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("climb", "does not declare its cards"),
        ("drinking-bluff --set observation=history", "and not history"),
        ("golf --set hidden=16,8", "the same width for each round"),
        ("golf --set hidden=", "the same width for each round"),
    ],
)
def test_what_it_cannot_do_is_refused(line, cause, here):
    with registered(climb().CLIMB):
        assert cause in cli_error("train", *line.split(), "--network", "cards")
    assert not list(here.glob("runs/*"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "make"),
    [
        ("golf", lambda: gym.make("pyragym/Golf-v0")),
        ("pyramid", lambda: pyragym.make_env("pyramid", observation="compact")),
        ("level", lambda: pyragym.make_sb3_vec(pyragym.random_levels(3), 4, observation="compact")),
        ("drinking-bluff", lambda: pyragym.make_sb3_vec("drinking-bluff", 4, observation="table")),
    ],
)
def test_stock_maskable_ppo_trains_saves_and_scores_it(game, make, here):
    keywords = {"n_steps": 16, "batch_size": 16, "policy_kwargs": {"hidden": [8]}}
    model = MaskablePPO(pyragym.agents.CardsPolicy, make(), n_epochs=1, seed=0, **keywords)
    before = model.policy.parameters_to_vector()
    model.learn(64).save("model.zip"), model.policy.save("policy")
    after = model.policy.parameters_to_vector()
    assert (before != after).mean() > 0.3
    assert (pyragym.agents.CardsPolicy.load("policy").parameters_to_vector() == after).all()
    (saved,) = cli_json("eval", game, "sb3:model.zip", "--deals", 20)["agents"]
    (live,) = pyragym.evaluate(game, model, 20)["agents"]
    assert saved["illegal_moves"] == 0
    assert saved.get("cards_left", saved["mean"]) == live.get("cards_left", live["mean"])


@pytest.mark.parametrize("observation", ["float", "compact"])
def test_scaled_observations_are_refused(observation):
    env = VecNormalize(pyragym.make_sb3_vec("tripeaks", 4, observation=observation))
    with pytest.raises(pyragym.UserError, match="no scaling"):
        MaskablePPO(pyragym.agents.CardsPolicy, env, n_steps=16).learn(64)
