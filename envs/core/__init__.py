"""What every game is built from, and the contract that it fulfils."""
