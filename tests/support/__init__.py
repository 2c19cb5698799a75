"""Plain models of the games, and helpers that the tests share."""
