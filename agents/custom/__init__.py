"""People's own agents: heuristics, batched policies and Stable-Baselines3 models."""
