"""Everything that a person sees: the pages and the command line."""
