"""People playing, apart from how they are asked and shown. The terminal is one face of it."""
