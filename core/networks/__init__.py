"""The motif lab: counting, testing, mining and locating the patterns of any network."""
