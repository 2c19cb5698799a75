"""Reading deals, decks, positions and replays as people type or store them."""
