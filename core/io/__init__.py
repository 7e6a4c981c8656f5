"""Files in, typed data sets out; and results back to files."""
