"""What each well-known tip is worth, and whether a strong player follows it."""
