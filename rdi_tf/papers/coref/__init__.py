"""Pronoun coreference, with gender and profession as the two attributes."""
