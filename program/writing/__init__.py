"""Contract-first writing: route, architect, draft, guard and repair."""
