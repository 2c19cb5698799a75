"""The drinking game through PettingZoo, with every seat at random."""

from collections import Counter

import pyragym

table = pyragym.aec_env("drinking-bluff", players=5)
table.reset(seed=0)
payoffs: Counter[str] = Counter()
for agent in table.agent_iter():
    seen, reward, terminated, truncated, info = table.last()
    payoffs[agent] += reward
    table.step(None if terminated else table.action_space(agent).sample(seen["action_mask"]))

for agent, payoff in sorted(payoffs.items()):
    print(agent, payoff)
