"""The event networks page."""
