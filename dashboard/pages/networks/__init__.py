"""The motif lab page."""
