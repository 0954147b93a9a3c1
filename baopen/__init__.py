"""A Monte Carlo strategy analyzer for Suzhou Baofen (苏州包分)."""

from baopen.version import __version__

__all__ = ["__version__"]
