"""The batch of games behind every env, and its threads."""
