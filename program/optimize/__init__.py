"""Improves the pipeline's prompts against the gates and the labels, and proves the gain on held-out rows."""
