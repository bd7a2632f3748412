"""Finds statements that cannot both hold."""
