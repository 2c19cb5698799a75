"""A local best response: a search that knows the policy of the players whom it faces."""
