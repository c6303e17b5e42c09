"""A faster forward pass over the weights of a KerasHub BERT or DistilBERT.

It gives the backbone's own first-token output. The savings: dense layers see no padding, and the
last layer computes the first position alone, which is all that the head reads.
"""

from collections.abc import Callable
from typing import Any

import keras_hub
import tensorflow as tf

from rdi_tf.models.packing import Block, HeadLayout

# A training batch mixes short templates with long comments. Attention costs the square of the
# padded length, so rows up to this many tokens are padded apart from the rest.
_SHORT_ROW = 48
_WEIGHTS_PER_LAYER = 16


def supports(backbone: Any) -> bool:
    """Whether `backbone` is a stock encoder: LoRA or quantisation adds weights unknown here."""
    stock = (keras_hub.models.BertBackbone, keras_hub.models.DistilBertBackbone)
    return (
        type(backbone) in stock
        and len(backbone.token_embedding.weights) == 1
        and all(len(layer.weights) == _WEIGHTS_PER_LAYER for layer in backbone.transformer_layers)
    )


def first_token(
    backbone: Any,
    ids: tf.Tensor,
    lengths: tf.Tensor,
    dropout: Callable[[tf.Tensor], tf.Tensor],
    training: bool,
) -> tf.Tensor:
    """Encodes `[n, l]` ids, of which each row has `lengths` real ones, as `[n, hidden]`."""
    x, starts, blocks, layout = _start(backbone, ids, lengths, training)
    x = dropout(x)
    *lower, last = (_Layer(layer, dropout) for layer in backbone.transformer_layers)
    for layer in lower:
        x = layer.finish(x, layer.attend(x, blocks, layout))
    first = tf.gather(x, starts)
    return last.finish(first, last.attend_from(first, x, blocks))


def every_token(
    backbone: Any,
    ids: tf.Tensor,
    lengths: tf.Tensor,
    dropout: Callable[[tf.Tensor], tf.Tensor],
    training: bool,
) -> list[tf.Tensor]:
    """Like `first_token`, but returns each layer's `[real tokens, hidden]` output."""
    x, _, blocks, layout = _start(backbone, ids, lengths, training)
    states = [dropout(x)]
    for weights in backbone.transformer_layers:
        layer = _Layer(weights, dropout)
        states.append(layer.finish(states[-1], layer.attend(states[-1], blocks, layout)))
    return states[1:]


def _start(
    backbone: Any, ids: tf.Tensor, lengths: tf.Tensor, training: bool
) -> tuple[tf.Tensor, tf.Tensor, list[Block], HeadLayout]:
    """The packed embeddings, where each row starts among them, and how attention pads them."""
    slots = tf.cast(tf.where(tf.sequence_mask(lengths)), tf.int32)
    starts = tf.cumsum(lengths, exclusive=True)
    if training:
        members = tf.dynamic_partition(
            tf.range(tf.size(lengths)), tf.cast(lengths > _SHORT_ROW, tf.int32), 2
        )
    else:
        members = [tf.range(tf.size(lengths))]
    blocks = [Block.of(rows, starts, lengths) for rows in members]
    size = backbone.hidden_dim // backbone.num_heads
    layout = HeadLayout(blocks, tf.shape(slots)[0], backbone.num_heads, size)
    return _embed(backbone, tf.gather_nd(ids, slots), slots[:, 1]), starts, blocks, layout


def _embed(backbone: Any, ids: tf.Tensor, positions: tf.Tensor) -> tf.Tensor:
    norm = backbone.embeddings_layer_norm
    x = tf.gather(backbone.token_embedding.embeddings.value, ids)
    if isinstance(backbone, keras_hub.models.BertBackbone):
        table = backbone.position_embedding.position_embeddings
        x = tf.nn.bias_add(x, backbone.segment_embedding.embeddings.value[0])
    else:
        table = backbone.embeddings.position_embedding.position_embeddings
    x += tf.gather(table.value, positions)
    x = _layer_norm(x, norm.gamma.value, norm.beta.value, norm.epsilon)
    return tf.cast(x, norm.compute_dtype)


def _layer_norm(x: tf.Tensor, gamma: tf.Tensor, beta: tf.Tensor, epsilon: float) -> tf.Tensor:
    x = tf.cast(x, gamma.dtype)  # Float32, even under mixed precision.
    centred = x - tf.reduce_mean(x, axis=1, keepdims=True)
    variance = tf.reduce_mean(tf.square(centred), axis=1, keepdims=True)
    return tf.nn.bias_add(centred * tf.math.rsqrt(variance + epsilon) * gamma, beta)


class _Layer:
    """One `TransformerEncoder`, applied to packed `[tokens, hidden]` values."""

    def __init__(self, layer: Any, dropout: Callable[[tf.Tensor], tf.Tensor]) -> None:
        self._layer, self._dropout = layer, dropout
        self._weights = {tuple(w.path.split("/")[-2:]): w.value for w in layer.weights}
        self._hidden, self._heads, self._size = self._weights["query", "kernel"].shape

    def attend(self, x: tf.Tensor, blocks: list[Block], layout: HeadLayout) -> tf.Tensor:
        """Self-attention of every token."""
        queries = layout.pad(self._dense(x, "query") * self._size**-0.5)
        keys, values = layout.pad(self._dense(x, "key")), layout.pad(self._dense(x, "value"))
        mixed = []
        for block, query, key, value in zip(blocks, queries, keys, values, strict=True):
            scores = tf.matmul(query, key, transpose_b=True)
            scores += block.attention_bias(x.dtype)[:, None, None]
            mixed.append(tf.matmul(self._dropout(tf.nn.softmax(scores)), value))
        return layout.pack(mixed)

    def attend_from(self, first: tf.Tensor, x: tf.Tensor, blocks: list[Block]) -> tf.Tensor:
        """Attention of each row's first token alone.

        With one query a row, the key and value projections move from the tokens to that query:
        q.(Wx) = (qW).x, and sum(p Vx) = V sum(p x).
        """
        query = self._dense(first, "query") * self._size**-0.5
        query = tf.reshape(query, [-1, self._heads, self._size])
        probe = tf.einsum("nhs,dhs->nhd", query, self._weight("key", "kernel"))
        shift = tf.reduce_sum(query * self._weight("key", "bias"), axis=-1, keepdims=True)
        mixed = []
        for block in blocks:
            tokens = tf.gather(x, block.tokens)
            scores = tf.matmul(tf.gather(probe, block.rows), tokens, transpose_b=True)
            scores += tf.gather(shift, block.rows) + block.attention_bias(x.dtype)[:, None]
            mixed.append(tf.matmul(tf.nn.softmax(scores), tokens))
        order = tf.math.invert_permutation(tf.concat([block.rows for block in blocks], axis=0))
        pooled = tf.gather(tf.concat(mixed, axis=0), order)
        value = tf.einsum("nhd,dhs->nhs", pooled, self._weight("value", "kernel"))
        return tf.reshape(value + self._weight("value", "bias"), [-1, self._heads * self._size])

    def finish(self, x: tf.Tensor, attended: tf.Tensor) -> tf.Tensor:
        """Everything after attention: projection, feed-forward, and both residual norms."""
        x += self._dropout(self._dense(attended, "attention_output"))
        x = self._norm(x, "self_attention_layer_norm")
        wide = self._layer.activation(self._dense(x, "feedforward_intermediate_dense"))
        x += self._dropout(self._dense(wide, "feedforward_output_dense"))
        return self._norm(x, "feedforward_layer_norm")

    def _weight(self, *name: str) -> tf.Tensor:
        return tf.cast(tf.convert_to_tensor(self._weights[name]), self._layer.compute_dtype)

    def _dense(self, x: tf.Tensor, name: str) -> tf.Tensor:
        bias = tf.reshape(self._weight(name, "bias"), [-1])
        kernel = tf.reshape(self._weight(name, "kernel"), [-1, bias.shape[0]])
        return tf.nn.bias_add(tf.matmul(x, kernel), bias)

    def _norm(self, x: tf.Tensor, name: str) -> tf.Tensor:
        gamma, beta = self._weights[name, "gamma"], self._weights[name, "beta"]
        epsilon = self._layer.layer_norm_epsilon
        normed = _layer_norm(x, gamma, beta, epsilon)
        return tf.cast(normed, x.dtype)
