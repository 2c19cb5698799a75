"""What agents know about Pyramid."""
