"""Sentences that differ in one attribute: from templates, and from swaps in real comments."""
