"""Runs as each Python that a test starts, to spare it most of the garbage collector's work."""

import atexit
import gc

gc.set_threshold(100_000)
atexit.register(gc.freeze)
