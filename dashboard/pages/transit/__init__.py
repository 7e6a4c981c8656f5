"""The transit roles page."""
