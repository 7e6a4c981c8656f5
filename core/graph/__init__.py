"""What the analyses share: graphs as arrays, and geometry."""
