"""The equations, and the one training step that every method plugs into."""
