"""The gates: one function for each code, which reads a `Subject` and yields findings."""
