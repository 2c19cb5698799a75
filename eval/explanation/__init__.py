"""`pyragym explain`: an agent distilled into a few rules."""
