"""TensorFlow Model Analysis: its configs, its output, and the gate on its validator."""
