"""The gates: one function for each code, which reads a `CheckContext` and yields findings."""
