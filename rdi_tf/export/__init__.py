"""Models as other systems take them: for TF Serving, Transformers and ONNX Runtime."""
