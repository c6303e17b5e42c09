"""Makes a fixed model flag the same share of traffic as before, at each of a team's thresholds."""

from collections.abc import Mapping, Sequence

import keras
import numpy as np
import scipy.special

from rdi_tf.evaluation.intervals import logit, same_share_shift
from rdi_tf.models.classifier import TextClassifier

# On fewer comments, chance would move the share that the fix flags by over a third of a point.
CALIBRATION_ROWS = 1500
# Two thresholds that are close together say little of the slope between them.
_SLOPES = (0.7, 1.4)
_MOST_LIFT = 0.5  # A rare label's share rests on a few comments.
# A fix draws scores towards the threshold, so softer verdicts would miss the share by a point.
_SOFTEST = 0.15
_KEPT_FLAGS = 0.95  # Of another label's. The default gate asks for 0.9, on other comments.


def keep_thresholds(
    model: keras.Model,
    old: np.ndarray,
    new: np.ndarray,
    thresholds: Sequence[float],
    counted: np.ndarray | slice = slice(None),
    label_thresholds: Mapping[str, float] | None = None,
) -> tuple[tuple[float, ...], np.ndarray]:
    """Keeps the share of comments that `model` flags at each threshold.

    A `TextClassifier`'s main logit is shifted, and for several thresholds also scaled, so that the
    thresholds still hold. Its other labels are raised if they would flag less than before, or drop
    over a twentieth of their flags. Any other model gets new thresholds.

    Args:
        model: The fixed model.
        old: The `[n, labels]` logits of some comments before the fix.
        new: Their logits now. Probabilities would tie where training has moved them far.
        thresholds: The thresholds before the fix.
        counted: The rows that count, such as one copy of each message.
        label_thresholds: The thresholds of the other labels. Default: the first of `thresholds`.

    Returns:
        The thresholds now, and the probabilities after any change to the model.
    """
    scores = scipy.special.expit(new)
    if np.array_equal(new, old):
        return tuple(thresholds), scores
    before, after, cuts = old[counted, 0], new[counted, 0], logit(np.array(thresholds))
    matching = cuts - [same_share_shift(before, after, cut, _SOFTEST) for cut in cuts]
    if not isinstance(model, TextClassifier):
        return tuple(map(float, scipy.special.expit(matching))), scores
    slope = 1.0
    if np.ptp(matching) > 0 and model.is_scalable:
        slope = float(np.clip(np.polyfit(matching, cuts, 1)[0], *_SLOPES))
    shift = cuts[0] - slope * matching[0]
    model.shift(shift, slope)
    scores[:, 0] = scipy.special.expit(slope * new[:, 0] + shift)
    if model.has_sigmoids and len(model.labels) > 1:
        lifts = np.zeros(len(model.labels), np.float32)
        for at, label in enumerate(model.labels[1:], 1):
            cut = logit((label_thresholds or {}).get(label, thresholds[0]))
            lifts[at] = _lift(old[counted, at], new[counted, at], cut)
        lifts = lifts.clip(0, _MOST_LIFT)
        model.head.bias.assign_add(lifts)
        scores[:, 1:] = scipy.special.expit(new + lifts)[:, 1:]
    return tuple(thresholds), scores


def _lift(old: np.ndarray, new: np.ndarray, cut: np.ndarray | float) -> float:
    """Returns the least shift of `new` logits that keeps the share flagged, and most old flags."""
    short = cut - new[old > cut]
    keeping = np.quantile(short, _KEPT_FLAGS) if len(short) else 0.0
    return max(same_share_shift(old, new, cut, _SOFTEST), float(keeping))
