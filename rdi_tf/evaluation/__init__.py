"""Puts the same tests to several models, and writes the evidence."""
