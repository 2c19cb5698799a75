"""What agents know about the drinking game."""
