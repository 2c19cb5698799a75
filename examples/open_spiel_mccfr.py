"""Learn the small drinking game with OpenSpiel's Monte Carlo CFR, and judge it in both libraries.

python examples/open_spiel_mccfr.py [ITERATIONS]
"""

import sys

import pyspiel

import pyragym

GAME = "drinking-small"

game = pyragym.open_spiel_game(GAME)
solver = pyspiel.ExternalSamplingMCCFRSolver(game, seed=0)
for _ in range(int(sys.argv[1]) if len(sys.argv) > 1 else 3000):
    solver.run_iteration()
policy = solver.average_policy()

print(pyragym.evaluate(GAME, {"mccfr": policy, "cfr": "cfr"}, deals=2000))
ours = pyragym.nash_conv(GAME, policy)["nash_conv"]
theirs = pyspiel.nash_conv(game, policy, use_state_get_policy=True)
print(f"NashConv {ours:.10f} by pyragym, and {theirs:.10f} by OpenSpiel")
