"""What agents know about TriPeaks."""
