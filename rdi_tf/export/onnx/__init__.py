"""Builds `model.onnx` from a Transformers folder, with neither TensorFlow nor PyTorch."""
