"""The release's number."""

__version__ = "0.2.0"
