"""Timings, each beside its baseline in the same run. Run them with `make bench`."""
