"""Measure and fix identity bias in text classifiers, with Keras, TFMA and TF Serving.

`__init__.pyi` lists the public names. Each loads on first use, so that a job which needs no
TensorFlow does not import it.
"""

import os

import lazy_loader

from rdi_tf._registration import register_with_keras
from rdi_tf._version import __version__ as __version__

# TensorFlow leaves oneDNN off on AMD processors, where it is also faster. It reads this on import.
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")
register_with_keras()

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
