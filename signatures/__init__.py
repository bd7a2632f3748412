"""Typed records, JSON Schemas, templates and prompts. Importing this package does not load DSPy."""
