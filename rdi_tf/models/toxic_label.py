"""Tells which of a checkpoint's labels is the toxic one."""

import re
from collections.abc import Sequence

from rdi_tf.data.columns import key, quoted

_TOXIC = (
    "toxic", "toxicity", "hate", "hateful", "hate_speech", "offensive", "abusive", "hatespeech",
    "offense", "off", "hof", "abuse", "harmful", "unsafe",
)  # fmt: skip
_HARMLESS = re.compile(
    rf"(no|non|not)(_.*|{'|'.join(_TOXIC)})?|none|neutral|normal|ok|clean|safe|benign|harmless|other"
)


def toxic_label(labels: Sequence[str], chosen: str | None) -> int:
    """The position of `chosen`, or else of a usual name, or else the second of two."""
    keys = [key(label.replace("-", " ")) for label in labels]
    for name in _TOXIC if chosen is None else [key(chosen.replace("-", " "))]:
        if name in keys:
            return keys.index(name)
    if chosen is None and len(labels) <= 2:
        return 0 if _HARMLESS.fullmatch(keys[-1]) else len(labels) - 1
    raise ValueError(f"its labels are {quoted(labels, 40)}. End its name with # and the toxic one")
