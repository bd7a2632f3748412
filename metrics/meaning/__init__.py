"""Reads meaning: two small embedded models, and the judge that is built on them."""
