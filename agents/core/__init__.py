"""What each game's agents are built from, and the contract that they fulfil."""
