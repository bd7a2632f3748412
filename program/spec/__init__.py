"""Keeps requirements, design, tasks and tests in step."""
