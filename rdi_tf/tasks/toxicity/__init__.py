"""Toxicity of comments, with identity and intent as the two attributes."""
