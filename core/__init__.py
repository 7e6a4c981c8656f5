"""City Patterns' analytics. The public names are listed in ``__init__.pyi``."""

import lazy_loader

# Loaded on first use, so that `citypatterns --help` need not wait for NumPy and Numba.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
