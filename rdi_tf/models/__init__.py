"""Encoders, tokenisation and the classifiers built from them."""
