"""How hard a level is, at each size of its stock."""
