"""Transit roles: the part that each stop plays in the network and in its neighbourhood."""
