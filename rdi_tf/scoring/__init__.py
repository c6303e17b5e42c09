"""From text to probabilities, with a classifier of any framework."""
