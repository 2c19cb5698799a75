"""Untrained networks."""

import itertools

import numpy as np

from pyragym.agents.families import move_features
from pyragym.agents.neural.network import Network


def random_network(game, hidden=(9, 40), encoding=1):
    features, rng = move_features(game, encoding), np.random.default_rng(0)
    shapes = itertools.pairwise((features.size, *hidden, 2))
    layers = [(rng.normal(size=shape), rng.normal(size=shape[1])) for shape in shapes]
    return Network.of_layers(features, layers)
