"""Districts and access times, from random walks on a network of streets or canals."""
