"""Whole jobs, as the command line runs them. Each checks its input before importing TensorFlow."""
