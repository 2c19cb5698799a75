"""A run's folder: its budget, config, checkpoint and report."""
