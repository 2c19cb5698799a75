"""Learning the chance of winning a solitaire, by TD(lambda) in compiled code."""
