"""Playing many games at once: the batch, and agents in its seats."""
