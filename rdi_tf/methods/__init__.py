"""The objectives that plug into the one training step."""
