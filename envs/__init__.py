"""Cards, rules, observations, and the adapters to reinforcement-learning libraries."""
