"""Sliced metrics with intervals, TFMA, and the report."""
