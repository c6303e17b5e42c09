"""Lets `python -m rdi_tf` stand for `rdi-tf`."""

import sys

from rdi_tf.cli.main import main

sys.exit(main())
