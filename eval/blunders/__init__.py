"""Where a player loses its chances in a solitaire."""
