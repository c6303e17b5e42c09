"""Reads and checks users' comments. Only TFRecords and datasets make it import TensorFlow."""
