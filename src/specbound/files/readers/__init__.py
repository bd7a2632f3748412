"""One module for each kind of file. Its `read(data, path)` yields the parts that `parts.compose` puts together."""
