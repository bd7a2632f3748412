"""A strong model's review of a document: what it is shown, and how its answer becomes findings. It loads no DSPy."""
