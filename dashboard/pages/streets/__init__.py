"""The street motifs page."""
