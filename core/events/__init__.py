"""Event networks: whether events follow each other in space, how far, and in what shape."""
