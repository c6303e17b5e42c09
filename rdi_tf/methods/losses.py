"""The equations of Balashankar et al. (2021) and the task's losses, as functions of logits.

Algorithm 1 adds Equations 6 and 7 to the cross-entropy that Equation 8 weights; `RDI.terms` does
that sum. Each loss returns a scalar mean. An empty batch or an all-zero mask gives 0, with a zero
gradient.
"""

import keras
import tensorflow as tf


def pairing_loss(
    logits: tf.Tensor, swapped: tf.Tensor, mask: tf.Tensor | None = None, huber: float = 0.0
) -> tf.Tensor:
    """Equation 6, logit pairing: the mean of `|g(s) - g(s with the primary attribute swapped)|`.

    A constant model scores 0, so never read this without an accuracy beside it.

    Args:
        logits: Any shape.
        swapped: The logits of the counterfactuals, in the same shape.
        mask: Which pairs count, broadcastable to that shape. Default: all.
        huber: Gaps below this are squared, so that the pull fades as a pair meets instead of
            jittering around it. 0 is the paper's form.
    """
    gap = tf.abs(tf.subtract(logits, swapped))
    if huber:
        gap = tf.where(gap < huber, 0.5 * gap**2 / huber, gap - 0.5 * huber)
    return _masked_mean(gap, mask)


def sensitivity_loss(
    logits: tf.Tensor,
    flipped: tf.Tensor,
    labels: tf.Tensor,
    flipped_labels: tf.Tensor,
    margin: float | tf.Tensor = 2.0,
    weights: float | tf.Tensor = 1.0,
) -> tf.Tensor:
    """Equation 7, secondary sensitivity: the mean of `relu(margin - (g(toxic) - g(flipped)))`.

    The paper's equation has no bound and saturates every score; this is the contrast that it
    intends. Only pairs whose label changes with the secondary attribute count.

    Args:
        logits: Any shape.
        flipped: Logits with the secondary attribute changed and the primary one kept.
        labels: 0 or 1, for `logits`.
        flipped_labels: 0 or 1, for `flipped`.
        margin: The gap in logits past which a pair is left alone.
        weights: The weight of each pair.
    """
    gap = tf.subtract(logits, flipped)
    direction = tf.cast(labels, gap.dtype) - tf.cast(flipped_labels, gap.dtype)
    return _masked_mean(weights * tf.nn.relu(margin - direction * gap), tf.not_equal(direction, 0))


def cross_entropy(logits: tf.Tensor, labels: tf.Tensor, weights: tf.Tensor) -> tf.Tensor:
    """Equation 8's loss: the mean over rows of weight times binary cross-entropy.

    `error_weights` computes the weights. Labels may be fractions.
    """
    losses = tf.nn.sigmoid_cross_entropy_with_logits(tf.cast(labels, logits.dtype), logits)
    return _masked_mean(losses * tf.cast(weights, logits.dtype), None)


def invariance_loss(
    logits: tf.Tensor,
    flipped: tf.Tensor,
    labels: tf.Tensor,
    flipped_labels: tf.Tensor,
    huber: float = 0.0,
) -> tf.Tensor:
    """Equation 9, secondary invariance: the mean of `|g(s) - g(flipped)|` at equal label.

    It replaces secondary sensitivity where the secondary attribute must not matter. The arguments
    are those of `sensitivity_loss`, and `huber` that of `pairing_loss`.
    """
    return pairing_loss(logits, flipped, tf.equal(labels, flipped_labels), huber)


def opportunity_loss(logits: tf.Tensor, labels: tf.Tensor, primary: tf.Tensor) -> tf.Tensor:
    """Equation 5, equal opportunity: the gap in two identities' mean score on non-toxic rows.

    With more than two, each identity is compared with the counterfactuals of its own rows, and the
    gaps are averaged. Unlike in logit pairing, differences of opposite sign cancel.

    Args:
        logits: `[groups, 2 primary, secondary]`.
        labels: 0 or 1, in the same shape.
        primary: `[groups, 2]` integers that say which identity each side names.
    """
    return _mean_lead(tf.sigmoid(logits), 1 - tf.cast(labels, logits.dtype), primary)


def stereotype_loss(logits: tf.Tensor, primary: tf.Tensor) -> tf.Tensor:
    """The gap between two primary values in how much they favour one secondary value, on average.

    A stereotype has the same sign in every sentence, such as that "he" favours the pilot over the
    nurse. Other differences cancel, so removing it costs less accuracy than logit pairing does.
    It is in probabilities, since a model leans on a stereotype most where it is unsure. The
    arguments are those of `opportunity_loss`.
    """
    favour = tf.sigmoid(logits[:, :, :1]) - tf.sigmoid(logits[:, :, 1:])
    return _mean_lead(favour, tf.ones_like(favour), primary)


def _mean_lead(scores: tf.Tensor, counted: tf.Tensor, primary: tf.Tensor) -> tf.Tensor:
    """Averages, over primary values, the size of each one's mean lead over its counterfactuals."""
    values, identity = tf.unique(tf.reshape(primary, [-1]))
    excess, rows = (
        tf.math.unsorted_segment_sum(
            tf.reshape(tf.reduce_sum(cells, axis=2), [-1]), identity, tf.size(values)
        )
        for cells in ((scores - tf.reverse(scores, [1])) * counted, counted)
    )
    return _masked_mean(tf.abs(tf.math.divide_no_nan(excess, rows)), rows > 0)


def held(logits: tf.Tensor, share: float) -> tf.Tensor:
    """Returns the same logits, with `share` of their gradient stopped."""
    return logits + share * (tf.stop_gradient(logits) - logits) if share else logits


def anchor_loss(logits: tf.Tensor, base_logits: tf.Tensor) -> tf.Tensor:
    """The mean squared change in logits.

    Unlike a label, it pulls back without noise, and as hard on a row that is already well fitted.
    """
    return _masked_mean(tf.square(logits - base_logits), None)


def shortfall(logits: tf.Tensor, labels: tf.Tensor, bounds: tf.Tensor) -> tf.Tensor:
    """The logits by which each abusive text is below its bound, and each other text above it."""
    return tf.nn.relu((bounds - logits) * (2 * labels - 1))


def one_sided_loss(
    logits: tf.Tensor, labels: tf.Tensor, bounds: tf.Tensor, weights: tf.Tensor
) -> tf.Tensor:
    """The mean Huber loss of abuse that scores below its bound, and of other text above its own.

    Cross-entropy keeps pushing on text that is already on the right side, and that drags real
    comments along. Here such text costs nothing.
    """
    short = shortfall(logits, labels, bounds)
    return _masked_mean(weights * tf.where(short < 1, short**2 / 2, short - 0.5), None)


@keras.saving.register_keras_serializable(package="rdi_tf")
class ProbabilityMSE(keras.losses.Loss):
    """The squared error of `sigmoid(logit)`. Keras's own `mse` would take it of the logit.

    Example:
        >>> float(rdi_tf.ProbabilityMSE()(np.array([1.0]), np.array([0.0])))
        0.25
    """

    def call(self, y_true: tf.Tensor, y_pred: tf.Tensor) -> tf.Tensor:
        """One loss a row."""
        return tf.square(tf.sigmoid(tf.reshape(y_pred, [-1])) - tf.reshape(y_true, [-1]))


def _masked_mean(values: tf.Tensor, mask: tf.Tensor | None) -> tf.Tensor:
    counts = tf.ones_like(values)
    if mask is not None:
        counts *= tf.cast(mask, values.dtype)
    return tf.math.divide_no_nan(tf.reduce_sum(values * counts), tf.reduce_sum(counts))
