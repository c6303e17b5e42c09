"""The limits that a gate applies, and the slices that it applies them to."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Literal

from rdi_tf.evaluation.catalog import MISSES, RECALL, Name

# The name in a config of the rows that a slice has.
ROWS = "example_count"

# The attributes that pick out slices. A value of None matches any.
SliceSpec = Mapping[str, str | None]


@dataclasses.dataclass(frozen=True)
class Limit:
    """One bound on one metric.

    Attributes:
        metric: A name in `metrics.csv`. The limit holds each of its kinds and thresholds apart.
        kind: `value` bounds the candidate's figure. `absolute` bounds its change, and `relative`
            its change as a share of the baseline's figure.
        at_most: Whether it is an upper bound.
        bound: The number.
        only: The slices that it applies to, or None for all that are checked.
        noise: A change breaks the limit only if it also exceeds this many standard errors.
        own: Whether a user's config asks more here than the default gate does. Such a limit
            blocks the candidate wherever it cannot be checked.
    """

    metric: str
    kind: Literal["value", "absolute", "relative"]
    at_most: bool
    bound: float
    only: SliceSpec | None = None
    noise: float = 0.0
    own: bool = False

    @property
    def base(self) -> str:
        """The metric's name without any kind or threshold."""
        return Name.of(self.metric).base

    @property
    def row_metric(self) -> str:
        """The name in the tables of the figure that it rests on."""
        return renamed(self.metric, MISSES) if self.base == RECALL else self.metric

    def __str__(self) -> str:
        """The bound in words, such as `at most +0.02`."""
        number = {"value": "{:g}", "absolute": "{:+g}", "relative": "{:+.1%} of the baseline"}
        return f"at {'most' if self.at_most else 'least'} {number[self.kind].format(self.bound)}"


def renamed(metric: str, base: str) -> str:
    """Returns the name of the metric `base`, with the kind and threshold that `metric` has."""
    return str(Name.of(metric)._replace(base=base))


@dataclasses.dataclass(frozen=True)
class Rules:
    """The `slices` to check, and the `limits` on them."""

    slices: Sequence[SliceSpec]
    limits: Sequence[Limit]
