"""Looking ahead: the exact solver, and the search that sees no hidden card."""
