"""Runs the `tokenizer.json` of a Transformers checkpoint in ops that TF Serving links."""
