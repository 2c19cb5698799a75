"""What a network, and a person, can tell about a move in the drinking game."""
