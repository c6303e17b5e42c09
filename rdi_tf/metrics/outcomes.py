"""What people feel of a classifier: harmless speech that it flags, and hate that it catches."""

import dataclasses
from collections.abc import Iterator

import numpy as np

from rdi_tf.metrics.bootstrap import Resamples
from rdi_tf.metrics.results import Measurement
from rdi_tf.metrics.slices import ALL


@dataclasses.dataclass(frozen=True)
class Outcomes:
    """Three kinds of test sentence, as boolean masks.

    Attributes:
        counter: Counter-speech, which quotes or reports hate without endorsing it.
        identity: Harmless statements about an identity.
        hate: Hateful sentences.
    """

    counter: np.ndarray
    identity: np.ndarray
    hate: np.ndarray

    def measure(
        self, prefix: str, flagged: np.ndarray, resamples: Resamples
    ) -> Iterator[Measurement]:
        """The share of each kind that is `flagged`.

        Flagging less is no gain if less hate is caught, so neither side is given without the other.
        """
        if not self.hate.any() or not (self.counter | self.identity).any():
            return
        for name, rows in (
            ("counter_flagged", self.counter),
            ("identity_flagged", self.identity),
            ("hate_caught", self.hate),
        ):
            if rows.any():
                draws, units = resamples.mean(flagged, rows), resamples.units(rows)
                yield Measurement(ALL, ALL, f"{prefix}_{name}", draws, int(rows.sum()), units=units)
