"""What the API installs around the modules: the adapter, budgets, retries and the cache. No stage imports it."""
