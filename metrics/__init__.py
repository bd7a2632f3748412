"""Gates, the text analysis that they share, and their use as DSPy metrics and assertions."""
