"""Turning one learner's move-scoring network into the other's, to start a run or guide a search.

PPO's has two outputs, a score and a value. Value learning's has one, which serves as both.
"""

import numpy as np

from pyragym.agents.neural.network import Network

VALUE_OFFSET = -2.0  # added to the logit of a chance of winning: most games are lost, so start low
_SHARPNESS = 30.0  # rival moves differ so little in value that their softmax would be nearly even


def with_policy_and_value(network: Network) -> Network:
    """It prefers the same moves."""
    *hidden, (weight, bias) = network.layers
    if len(bias) == 2:
        return network
    weight, bias = np.hstack([_SHARPNESS * weight, weight]), np.append(0, bias - VALUE_OFFSET)
    return Network.of_layers(network.features, [*hidden, (weight, bias)])


def with_only_a_value(network: Network) -> Network:
    """PPO's policy is dropped, and its critic plays."""
    *hidden, (weight, bias) = network.layers
    if len(bias) == 1:
        return network
    return Network.of_layers(network.features, [*hidden, (weight[:, 1:], bias[1:] + VALUE_OFFSET)])
