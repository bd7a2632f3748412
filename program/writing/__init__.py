"""Contract-first writing: route, fix the contract, draft, review and repair."""
