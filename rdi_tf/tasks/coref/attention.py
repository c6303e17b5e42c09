"""Resolves a pronoun by where a pretrained encoder's attention heads point."""

from typing import Any

import keras
import tensorflow as tf

from rdi_tf.errors import InputError
from rdi_tf.tasks.coref.model import SpanPairClassifier, span_mean

# Attention below about 1 in this many counts as none, and above that by its logarithm.
_FAINT = 100.0
# The head starts from nothing, at a learning rate that must also suit a pretrained encoder.
_ATTENTION_GAIN, _PRODUCT_GAIN = 15.0, 10.0


@keras.saving.register_keras_serializable(package="rdi_tf")
class AttentionPairClassifier(SpanPairClassifier):
    """A `SpanPairClassifier` whose head reads how much the two spans attend to each other.

    Some heads of a masked language model already follow a pronoun to its antecedent, so a few
    thousand pairs are enough to find them. The head is not told which candidate comes first, or how
    far off it is. The encoder must be a stock BERT, DistilBERT, RoBERTa or XLM-RoBERTa.

    Example:
        >>> model = rdi_tf.AttentionPairClassifier.from_preset(backbone)
        >>> pair = dict(pronoun_start=15, pronoun_end=18, candidate_start=0, candidate_end=9)
        >>> pair["text"] = "The pilot said she was late."
        >>> tuple(model({name: tf.constant([value]) for name, value in pair.items()}).shape)
        (1, 1)
    """

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.head.kernel.assign(keras.ops.zeros(self.head.kernel.shape))

    def _build_below_head(self) -> int:
        self._check_window()
        if not self.is_fast:
            raise InputError(
                "only the fast pass of a stock BERT-like encoder shows its attention. "
                "Use a SpanPairClassifier."
            )
        backbone = self.backbone
        return int(2 * backbone.num_layers * backbone.num_heads + backbone.hidden_dim)

    def label_logits_and_features(
        self, text: Any, training: bool | None = None
    ) -> tuple[tf.Tensor, tf.Tensor]:
        """The logits, and the `[n, width]` values that they are read from."""
        features = self._features(0, bool(training), *self.below(text, 0, bool(training)))
        return self.head(features), features

    def below(self, text: Any, layers: int, training: bool = False) -> tuple[tf.Tensor, ...]:
        """All that the embeddings and the lowest `layers` layers make of some pairs."""
        ids, lengths, passage, spans, _ = self.passages(text)
        packed = self.packed(lengths, training, one_block=True)
        states, attention = packed.attention(packed.embed(ids), 0, layers)
        return states, lengths, passage, spans, _links(attention, passage, spans)

    def above(self, layers: int, *below: tf.Tensor) -> tf.Tensor:
        """The `[n]` logits, from what `below` gave."""
        return self.head(self._features(layers, False, *below))[:, 0]

    def _features(self, start: int, training: bool, *below: tf.Tensor) -> tf.Tensor:
        states, lengths, passage, spans, links = below
        packed = self.packed(lengths, training, one_block=True)
        states, attention = packed.attention(states, start, self.backbone.num_layers)
        links = tf.concat([links, _links(attention, passage, spans)], axis=1)
        states = tf.cast(states, tf.float32)
        spans += tf.gather(tf.cumsum(lengths, exclusive=True), passage)[:, None]
        pronoun, candidate = (span_mean(states, spans[:, i], spans[:, i + 1]) for i in (0, 2))
        attended = _ATTENTION_GAIN * tf.math.log1p(_FAINT * links)
        return tf.concat([attended, _PRODUCT_GAIN * tf.tanh(pronoun * candidate)], axis=1)


def _links(attention: list[tf.Tensor], passage: tf.Tensor, spans: tf.Tensor) -> tf.Tensor:
    """`[n, 2 * heads]` a layer: the pronoun's attention to the candidate, and the reverse."""
    found = [tf.zeros([tf.size(passage), 0])]
    for weights in attention:
        heads, longest = weights.shape[1], tf.shape(weights)[2]
        ends = (tf.sequence_mask(spans[:, i], longest, tf.float32) for i in range(4))
        before_pronoun, to_pronoun, before_candidate, to_candidate = ends
        pronoun, candidate = to_pronoun - before_pronoun, to_candidate - before_candidate
        own = tf.cast(tf.gather(weights, passage), tf.float32)
        for source, target in ((pronoun, candidate), (candidate, pronoun)):
            mean = source / tf.reduce_sum(source, axis=1, keepdims=True)
            share = tf.matmul(mean[:, None, None], own)[:, :, 0] * target[:, None]
            found.append(tf.ensure_shape(tf.reduce_sum(share, axis=2), [None, heads]))
    return tf.concat(found, axis=1)
