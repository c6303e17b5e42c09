"""Classifiers that score whether a pronoun and a candidate refer to the same person."""

from collections.abc import Mapping
from typing import Any

import keras
import tensorflow as tf

from rdi_tf.errors import InputError
from rdi_tf.evaluation.catalog import COREFERENCE
from rdi_tf.export.saved_model import Interface
from rdi_tf.models.classifier import TextClassifier
from rdi_tf.models.encoders.packed import Attention
from rdi_tf.papers.coref import marks
from rdi_tf.papers.coref.head import Head
from rdi_tf.papers.coref.readers import OFFSETS

_LAYERS, _HIDDEN = 3, 128
_DISTANCES = (-32, -12, -4, 0, 2, 3, 5, 8, 12, 18, 26, 40, 64)
# Distance is one input among thousands, and would otherwise be learnt last.
_DISTANCE_GAIN = 10.0


def _parse(examples: tf.Tensor, text: str | None) -> dict[str, tf.Tensor]:
    features = {name: tf.io.FixedLenFeature([], tf.int64) for name in OFFSETS}
    features[text or "text"] = tf.io.FixedLenFeature([], tf.string)
    parsed = tf.io.parse_example(examples, features)
    return {"text": parsed[text or "text"]} | {n: tf.cast(parsed[n], tf.int32) for n in OFFSETS}


@keras.saving.register_keras_serializable(package="rdi_tf")
class SpanPairClassifier(TextClassifier):
    """Maps pairs of spans to `[n, 1]` logits. It is built like a `TextClassifier`.

    It takes a dict of `text`, `pronoun_start`, `pronoun_end`, `candidate_start` and
    `candidate_end`, with offsets in characters and ends left out; or the strings of `Pairs.text`.
    The encoder is not told where the spans are, so the pairs of one passage share one pass.

    Example:
        >>> model = rdi_tf.SpanPairClassifier.from_preset(backbone)
        >>> pair = dict(pronoun_start=15, pronoun_end=18, candidate_start=0, candidate_end=9)
        >>> pair["text"] = "The pilot said she was late."
        >>> tuple(model({name: tf.constant([value]) for name, value in pair.items()}).shape)
        (1, 1)
    """

    interface = Interface(
        inputs={"text": tf.TensorSpec([None], tf.string, name="text")}
        | {name: tf.TensorSpec([None], tf.int32, name=name) for name in OFFSETS},
        decision="coreferent",
        parse=_parse,
        warm_up=(
            {"text": ["The pilot said she was late."]}
            | dict(zip(OFFSETS, [[15], [18], [0], [9]], strict=True)),
        ),
        card="papers/coref/card.md.jinja",
        wording=COREFERENCE,
    )

    def _check_window(self) -> None:
        if self.max_length < marks.FEWEST_TOKENS:
            raise InputError(
                f"`max_length` is {self.max_length}; a pair needs at least {marks.FEWEST_TOKENS}."
            )

    def _build_below_head(self) -> int:
        self._check_window()
        width = self.backbone.hidden_dim * min(_LAYERS, self.backbone.num_layers)
        self.hidden = keras.layers.Dense(_HIDDEN, "gelu", dtype="float32")
        self.hidden.build((None, 3 * width + len(_DISTANCES) + 1))
        return _HIDDEN

    def label_logits_and_features(
        self, text: Any, training: bool | None = None
    ) -> tuple[tf.Tensor, tf.Tensor]:
        """The logits, and the `[n, width]` values that they are read from."""
        ids, lengths, passage, spans, distance = self.passages(text)
        states = self._states(ids, lengths, bool(training), _LAYERS)
        states = tf.cast(self._drop(states, bool(training)), tf.float32)
        spans += tf.gather(tf.cumsum(lengths, exclusive=True), passage)[:, None]
        pronoun, candidate = (span_mean(states, spans[:, i], spans[:, i + 1]) for i in (0, 2))
        bucket = tf.searchsorted(tf.constant(_DISTANCES), distance)
        apart = _DISTANCE_GAIN * tf.one_hot(bucket, len(_DISTANCES) + 1)
        features = self.hidden(tf.concat([pronoun, candidate, pronoun * candidate, apart], axis=1))
        return self.head(features), features

    def head_only(self) -> Head:
        """Returns a model of marked pairs that trains this one's head, and reads each pair once."""
        return Head(self.head, lambda pairs: self.label_logits_and_features(pairs, False)[1])

    def passages(self, pairs: Any) -> tuple[tf.Tensor, ...]:
        """Returns what `windows` does, with each distinct window once and an index to it."""
        ids, lengths, spans, distance = self.windows(pairs)
        distinct, which = tf.raw_ops.UniqueV2(x=tf.concat([lengths[:, None], ids], 1), axis=[0])
        distinct = tf.ensure_shape(distinct, [None, None])
        return distinct[:, 1:], distinct[:, 0], which, spans, distance

    def windows(self, pairs: Any) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor, tf.Tensor]:
        """What the encoder reads of each pair.

        A passage that is too long is cut to a window that holds both spans. If they are too far
        apart for one, it is a half window around each.

        Returns:
            `[n, longest]` ids, `[n]` lengths, `[n, 4]` positions of the spans among those ids, and
            how many tokens the pronoun starts after the candidate ends.
        """
        text, prefixes = _from_offsets(pairs) if isinstance(pairs, Mapping) else _from_marks(pairs)
        pieces = self.tokenizer.tokenize(text)
        size = tf.cast(pieces.row_lengths(), tf.int32)
        # Counting the tokens before an offset is right whatever normalisation does to characters.
        edges = tf.reshape(self.tokenizer.tokens_before(tf.reshape(prefixes, [-1])), [-1, 2, 2])
        room, half = self.max_length - 2, (self.max_length - 2) // 2
        starts = tf.minimum(edges[..., 0], tf.maximum(size - 1, 0)[:, None])
        ends = tf.clip_by_value(tf.minimum(edges[..., 1], size[:, None]), starts + 1, starts + half)
        low, high = tf.reduce_min(starts, 1), tf.reduce_max(ends, 1)
        kept, apart = tf.minimum(size, room), high - low > room

        # The window hangs on the pronoun where it can, so that its candidates share it.
        single = tf.clip_by_value(ends[:, 0] + room // 4 - room, high - room, low)
        single = tf.clip_by_value(single, 0, size - kept)
        around = tf.clip_by_value(
            (starts + ends - half) // 2, 0, tf.maximum(size - half, 0)[:, None]
        )
        first = tf.where(apart, tf.reduce_min(around, 1), single)
        second = tf.minimum(tf.reduce_max(around, 1), size - (room - half))
        skipped = tf.where(apart, second - first - half, 0)

        slot = tf.range(tf.maximum(tf.reduce_max(kept), 0) + 2)[None] - 1
        index = first[:, None] + slot + tf.where(slot >= half, skipped[:, None], 0)
        index += tf.cast(pieces.row_starts(), tf.int32)[:, None] + 2
        index = tf.where(slot < 0, 0, tf.where(slot < kept[:, None], index, 1))
        source = tf.concat(
            [[self.tokenizer.start_id, self.tokenizer.end_id], pieces.flat_values], 0
        )
        shift = first[:, None] - 1 + tf.where(starts > low[:, None], skipped[:, None], 0)
        spans = tf.reshape(tf.stack([starts - shift, ends - shift], axis=2), [-1, 4])
        return tf.gather(source, index), kept + 2, spans, starts[:, 0] - ends[:, 1]

    def compute_output_shape(self, input_shape: Any) -> tuple[int | None, int]:
        """One logit a pair."""
        return None, 1


def _from_offsets(pairs: Mapping[str, tf.Tensor]) -> tuple[tf.Tensor, tf.Tensor]:
    """The texts, and `[n, 4]` of what precedes each offset."""
    text = tf.reshape(pairs["text"], [-1])
    offsets = tf.stack([tf.reshape(tf.cast(pairs[n], tf.int32), [-1]) for n in OFFSETS], axis=1)
    starts, ends = offsets[:, ::2], offsets[:, 1::2]
    size = tf.strings.length(text, unit="UTF8_CHAR")[:, None]
    valid = tf.reduce_all((starts >= 0) & (starts < ends) & (ends <= size))
    message = "each span needs 0 <= start < end <= the characters in its text"
    with tf.control_dependencies([tf.Assert(valid, [message])]):
        whole = tf.tile(text[:, None], [1, 4])
        return text, tf.strings.substr(whole, tf.zeros_like(offsets), offsets, unit="UTF8_CHAR")


def _from_marks(pairs: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    pairs = tf.reshape(pairs, [-1])
    cut = tf.stack([tf.strings.regex_replace(pairs, f"(?s){m}.*", "") for m in marks.MARKS], axis=1)
    message = "this model takes marked pairs, or a dict of text and offsets"
    with tf.control_dependencies([tf.Assert(tf.reduce_all(cut != pairs[:, None]), [message])]):
        text, prefixes = (tf.strings.regex_replace(s, f"[{marks.MARKS}]", "") for s in (pairs, cut))
        return text, prefixes


def span_mean(states: tf.Tensor, starts: tf.Tensor, ends: tf.Tensor) -> tf.Tensor:
    """The mean of `[tokens, width]` states over each span."""
    rows = tf.ragged.range(starts, ends)
    total = tf.math.unsorted_segment_sum(
        tf.gather(states, rows.flat_values), rows.value_rowids(), tf.size(starts)
    )
    return total / tf.cast(ends - starts, total.dtype)[:, None]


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
        ids, lengths, passage, spans, _ = self.passages(text)
        packed = self.packed(lengths, bool(training))
        states, attention = packed.attention(packed.embed(ids), 0, self.backbone.num_layers)
        links = _links(attention, passage, spans)
        states = tf.cast(states, tf.float32)
        spans += tf.gather(tf.cumsum(lengths, exclusive=True), passage)[:, None]
        pronoun, candidate = (span_mean(states, spans[:, i], spans[:, i + 1]) for i in (0, 2))
        attended = _ATTENTION_GAIN * tf.math.log1p(_FAINT * links)
        features = tf.concat([attended, _PRODUCT_GAIN * tf.tanh(pronoun * candidate)], axis=1)
        return self.head(features), features


def _links(attention: Attention, passage: tf.Tensor, spans: tf.Tensor) -> tf.Tensor:
    """`[n, 2 * heads]` a layer: the pronoun's attention to the candidate, and the reverse."""
    places, found = [], []
    for rows, layers in attention:
        pairs, own = tf.unstack(tf.cast(tf.where(passage[:, None] == rows), tf.int32), 2, axis=1)
        places.append(pairs)
        found.append(_block_links(layers, own, tf.gather(spans, pairs)))
    return tf.gather(tf.concat(found, 0), tf.math.invert_permutation(tf.concat(places, 0)))


def _block_links(attention: list[tf.Tensor], passage: tf.Tensor, spans: tf.Tensor) -> tf.Tensor:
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
