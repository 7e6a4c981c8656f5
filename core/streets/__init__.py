"""Street motifs: the kinds of street neighbourhood that recur in and across cities."""
