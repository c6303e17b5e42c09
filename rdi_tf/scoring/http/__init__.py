"""Classifiers that answer over HTTP."""
