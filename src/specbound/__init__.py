"""Turn a rough request into validated requirements and a document that passes its contract."""
