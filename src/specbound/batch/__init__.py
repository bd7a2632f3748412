"""One job over a file of rows, resumable after a kill at any moment."""
