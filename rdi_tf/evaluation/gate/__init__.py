"""Applies limits to the comparison of two models."""

from rdi_tf.evaluation.gate.deciding import decide, refuse_unread
from rdi_tf.evaluation.gate.decision import (
    CANNOT_TELL,
    FAIL,
    FORMAT_VERSION,
    PASS,
    SKIPPED,
    STATUSES,
    Basis,
    Check,
    Decision,
)
from rdi_tf.evaluation.gate.limits import ROWS, Limit, Rules, SliceSpec

__all__ = [
    "CANNOT_TELL", "FAIL", "FORMAT_VERSION", "PASS", "ROWS", "SKIPPED", "STATUSES", "Basis",
    "Check", "Decision", "Limit", "Rules", "SliceSpec", "decide", "refuse_unread",
]  # fmt: skip
