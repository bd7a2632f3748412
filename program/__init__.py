"""The DSPy modules of the pipeline, and their compilation."""
