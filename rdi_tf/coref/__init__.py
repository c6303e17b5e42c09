"""Pronoun coreference: a second task on the same core."""
