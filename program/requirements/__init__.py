"""From a rough request to validated requirements."""
