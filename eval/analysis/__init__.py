"""Questions about one position, one policy or one sweep."""
