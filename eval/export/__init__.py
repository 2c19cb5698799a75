"""An agent's games as a dataset for offline learning."""
