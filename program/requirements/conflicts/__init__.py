"""Finds statements that cannot both hold."""

from specbound.program.requirements.conflicts.finder import Conflict, ConflictFinder

__all__ = ["Conflict", "ConflictFinder"]
