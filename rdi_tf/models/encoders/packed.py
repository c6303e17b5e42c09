"""A faster forward pass over the weights of a KerasHub encoder whose layers are like BERT's.

It gives the backbone's own first-token output. Dense layers see a packed batch with no padding,
and the last layer computes the first position alone, which is all that the head reads.
"""

import dataclasses
import math
from collections.abc import Callable, Mapping
from typing import Any

import keras
import tensorflow as tf


@dataclasses.dataclass(frozen=True)
class Block:
    """Some rows of a packed batch, padded to the longest of them.

    Attributes:
        rows: `[b]` row numbers in the batch.
        tokens: `[b, l]` place of each token in the packed batch; padding repeats the row's last.
        real: `[b, l]`, false on padding.
    """

    rows: tf.Tensor
    tokens: tf.Tensor
    real: tf.Tensor

    @classmethod
    def of(cls, rows: tf.Tensor, starts: tf.Tensor, lengths: tf.Tensor, multiple: int) -> "Block":
        """Builds the block of `rows`, from the `[n]` starts and lengths of all packed rows.

        Its length is rounded up to a `multiple`.
        """
        starts, lengths = tf.gather(starts, rows)[:, None], tf.gather(lengths, rows)[:, None]
        longest = tf.maximum(tf.reduce_max(lengths), 1)
        position = tf.range(longest + -longest % multiple)[None]
        return cls(rows, starts + tf.minimum(position, lengths - 1), position < lengths)

    def attention_bias(self, dtype: str) -> tf.Tensor:
        """`[b, l]`: zero on real tokens, and low enough on padding to vanish in a softmax."""
        return tf.where(self.real, tf.constant(0, dtype), tf.constant(-3e4, dtype))


class HeadLayout:
    """Regroups packed `[tokens, heads * size]` values as one `[b, heads, l, size]` per block.

    One gather both pads and transposes. Its gradient is the opposite gather, which is far cheaper
    than the scatter-add that autodiff would use. That is exact here because padding, being masked
    as a key and dropped as a query, never receives a gradient.
    """

    def __init__(self, blocks: list[Block], num_tokens: tf.Tensor, heads: int, size: int) -> None:
        self._heads, self._size = heads, size
        head = tf.range(heads)[None, :, None]
        self._to_padded = [block.tokens[:, None] * heads + head for block in blocks]
        self._real = [tf.cast(block.real, tf.int32)[:, None] for block in blocks]
        self._counts = [tf.size(index) for index in self._to_padded]
        sources, targets, offset = [], [], tf.constant(0)
        for block, count in zip(blocks, self._counts, strict=True):
            slot = tf.cast(tf.where(block.real), tf.int32)
            length = tf.shape(block.real)[1]
            first_head = offset + slot[:, :1] * heads * length + slot[:, 1:]
            sources.append(first_head + head[0, :, 0] * length)
            targets.append(tf.gather_nd(block.tokens, slot))
            offset += count
        self._to_packed = tf.scatter_nd(
            tf.concat(targets, 0)[:, None], tf.concat(sources, 0), [num_tokens, heads]
        )

    def pad(self, packed: tf.Tensor) -> list[tf.Tensor]:
        """Packed to padded."""

        @tf.custom_gradient
        def move(values: tf.Tensor) -> tuple[list[tf.Tensor], Callable[..., tf.Tensor]]:
            return self._pad(values), lambda *upstream: self._pack(list(upstream))

        return list(move(packed))

    def pack(self, padded: list[tf.Tensor]) -> tf.Tensor:
        """Padded to packed."""

        def gradient(upstream: tf.Tensor) -> list[tf.Tensor]:
            return [
                part * tf.cast(real, part.dtype)[..., None]
                for part, real in zip(self._pad(upstream), self._real, strict=True)
            ]

        @tf.custom_gradient
        def move(*values: tf.Tensor) -> tuple[tf.Tensor, Callable[..., list[tf.Tensor]]]:
            return self._pack(list(values)), gradient

        return move(*padded)

    def _pad(self, packed: tf.Tensor) -> list[tf.Tensor]:
        flat = tf.reshape(packed, [-1, self._size])
        return [tf.gather(flat, index) for index in self._to_padded]

    def _pack(self, padded: list[tf.Tensor]) -> tf.Tensor:
        flat = tf.concat([tf.reshape(part, [-1, self._size]) for part in padded], axis=0)
        return tf.reshape(tf.gather(flat, self._to_packed), [-1, self._heads * self._size])


# A training batch mixes short templates with long comments. Attention costs the square of the
# padded length, so rows up to this many tokens are padded apart from the rest.
_SHORT_ROW = 48
# oneDNN keeps a kernel for each shape that it meets, so a fix pads its rows to few lengths.
_FIX_MULTIPLE = 16
_WEIGHTS_PER_LAYER = 16

# From a backbone, `[tokens]` ids and their positions, to the embeddings before their layer norm.
Embed = Callable[[Any, tf.Tensor, tf.Tensor], tf.Tensor]
# For each block, its `[b]` row numbers and each layer's `[b, heads, l, l]` weights.
Attention = list[tuple[tf.Tensor, list[tf.Tensor]]]
# By the `id` of a kernel, two thin matrices whose product is added to it.
Updates = Mapping[int, tuple[Any, Any]]


def supports(backbone: Any) -> bool:
    """Whether `backbone` has the stock weights: LoRA or quantisation adds some unknown here."""
    return len(backbone.token_embedding.weights) == 1 and all(
        len(layer.weights) == _WEIGHTS_PER_LAYER for layer in backbone.transformer_layers
    )


class PackedEncoder:
    """Runs a backbone on one batch, whose rows have `lengths` real tokens.

    The layers compute in `dtype` if it is given, and add any low-rank `updates` to their kernels.
    """

    def __init__(
        self,
        backbone: Any,
        embed: Embed,
        lengths: tf.Tensor,
        dropout: Callable[[tf.Tensor], tf.Tensor],
        training: bool,
        dtype: str | None = None,
        updates: Updates | None = None,
    ) -> None:
        self._backbone, self._embed, self._dropout = backbone, embed, dropout
        self._dtype = dtype or backbone.embeddings_layer_norm.compute_dtype
        self._layers = [
            _Layer(layer, dropout, self._dtype, training, updates or {})
            for layer in backbone.transformer_layers
        ]
        self._slots = tf.cast(tf.where(tf.sequence_mask(lengths)), tf.int32)
        self._starts = tf.cumsum(lengths, exclusive=True)
        members = [tf.range(tf.size(lengths))]
        if training:
            members = tf.dynamic_partition(members[0], tf.cast(lengths > _SHORT_ROW, tf.int32), 2)
        multiple = _FIX_MULTIPLE if training and updates else 1
        self._blocks = [Block.of(rows, self._starts, lengths, multiple) for rows in members]
        size = backbone.hidden_dim // backbone.num_heads
        self._layout = HeadLayout(self._blocks, tf.shape(self._slots)[0], backbone.num_heads, size)

    def embed(self, ids: tf.Tensor) -> tf.Tensor:
        """From `[n, l]` ids to the `[real tokens, hidden]` input of the first layer."""
        x = self._embed(self._backbone, tf.gather_nd(ids, self._slots), self._slots[:, 1])
        norm = self._backbone.embeddings_layer_norm
        x = _layer_norm(x, norm.gamma.value, norm.beta.value, norm.epsilon)
        return self._dropout(tf.cast(x, self._dtype))

    def states(self, x: tf.Tensor, start: int, stop: int) -> list[tf.Tensor]:
        """`x`, and then the output of each layer from `start` up to `stop`."""
        found = [x]
        for layer in self._layers[start:stop]:
            attended, _ = layer.attend(found[-1], self._blocks, self._layout)
            found.append(layer.finish(found[-1], attended))
        return found

    def attention(self, x: tf.Tensor, start: int, stop: int) -> tuple[tf.Tensor, Attention]:
        """The last of `states`, and the attention of those layers."""
        found: Attention = [(block.rows, []) for block in self._blocks]
        for layer in self._layers[start:stop]:
            attended, weights = layer.attend(x, self._blocks, self._layout)
            x = layer.finish(x, attended)
            for (_, layers), own in zip(found, weights, strict=True):
                layers.append(tf.ensure_shape(own, [None, self._backbone.num_heads, None, None]))
        return x, found

    def first_token(self, x: tf.Tensor) -> tf.Tensor:
        """Takes the embeddings `x` to the last layer's output at each row's first token."""
        return self.last_layer(self.states(x, 0, -1)[-1])

    def last_layer(self, x: tf.Tensor) -> tf.Tensor:
        """Takes the last layer's input `x` to its output at each row's first token."""
        first, last = tf.gather(x, self._starts), self._layers[-1]
        return last.finish(first, last.attend_from(first, x, self._blocks))

    def row_means(self, values: tf.Tensor) -> tf.Tensor:
        """Averages `[real tokens, k]` values over each row's tokens."""
        return tf.math.segment_mean(values, self._slots[:, 0])


def _layer_norm(x: tf.Tensor, gamma: tf.Tensor, beta: tf.Tensor, epsilon: float) -> tf.Tensor:
    x = tf.cast(x, gamma.dtype)  # Float32, even under mixed precision.
    centred = x - tf.reduce_mean(x, axis=1, keepdims=True)
    variance = tf.reduce_mean(tf.square(centred), axis=1, keepdims=True)
    return tf.nn.bias_add(centred * tf.math.rsqrt(variance + epsilon) * gamma, beta)


@tf.custom_gradient
def _twice_gelu(z: tf.Tensor) -> tuple[tf.Tensor, Callable[[tf.Tensor], tf.Tensor]]:
    """Doubles GELU, by `erf` in float32. Keras uses `erfc`, which is slow in bfloat16."""
    u = tf.cast(z, tf.float32) * math.sqrt(0.5)
    twice_share = tf.cast(tf.math.erf(u) + 1, z.dtype)
    density = tf.cast(tf.exp(-tf.square(u)), z.dtype) * z * math.sqrt(2 / math.pi)
    slope = twice_share + density
    return z * twice_share, lambda upstream: upstream * slope


class _Layer:
    """One `TransformerEncoder`, applied to packed `[tokens, hidden]` values."""

    def __init__(
        self,
        layer: Any,
        dropout: Callable[[tf.Tensor], tf.Tensor],
        dtype: str,
        training: bool,
        updates: Updates,
    ) -> None:
        # In scoring in float32, oneDNN fuses Keras's own GELU into the product before it.
        fused = not training and dtype == "float32"
        self._own_gelu = layer.activation is keras.activations.gelu and not fused
        # Keeping the activation's intermediate values for the gradient takes a fifth of a step's
        # memory, and computing them again takes little time.
        self._activation = tf.recompute_grad(layer.activation) if training else layer.activation
        self._layer, self._dropout, self._dtype = layer, dropout, dtype
        self._weights = {tuple(w.path.split("/")[-2:]): w.value for w in layer.weights}
        self._updates = {
            w.path.split("/")[-2]: updates[id(w)] for w in layer.weights if id(w) in updates
        }
        _, self._heads, self._size = self._weights["query", "kernel"].shape

    def attend(
        self, x: tf.Tensor, blocks: list[Block], layout: HeadLayout
    ) -> tuple[tf.Tensor, list[tf.Tensor]]:
        """Self-attention of every token, and each block's weights."""
        queries = layout.pad(self._dense(x, "query") * self._size**-0.5)
        keys, values = layout.pad(self._dense(x, "key")), layout.pad(self._dense(x, "value"))
        mixed, weights = [], []
        for block, query, key, value in zip(blocks, queries, keys, values, strict=True):
            scores = tf.matmul(query, key, transpose_b=True)
            scores += block.attention_bias(x.dtype)[:, None, None]
            weights.append(tf.nn.softmax(scores))
            mixed.append(tf.matmul(self._dropout(weights[-1]), value))
        return layout.pack(mixed), weights

    def attend_from(self, first: tf.Tensor, x: tf.Tensor, blocks: list[Block]) -> tf.Tensor:
        """Attention of each row's first token alone.

        With one query a row, the key and value projections move from the tokens to that query:
        q.(Wx) = (qW).x, and sum(p Vx) = V sum(p x).
        """
        query = self._dense(first, "query") * self._size**-0.5
        query = tf.reshape(query, [-1, self._heads, self._size])
        probe = tf.einsum("nhs,dhs->nhd", query, self._updated_kernel("key"))
        shift = tf.reduce_sum(query * self._weight("key", "bias"), axis=-1, keepdims=True)
        mixed = []
        for block in blocks:
            tokens = tf.gather(x, block.tokens)
            scores = tf.matmul(tf.gather(probe, block.rows), tokens, transpose_b=True)
            scores += tf.gather(shift, block.rows) + block.attention_bias(x.dtype)[:, None]
            mixed.append(tf.matmul(tf.nn.softmax(scores), tokens))
        order = tf.math.invert_permutation(tf.concat([block.rows for block in blocks], axis=0))
        pooled = tf.gather(tf.concat(mixed, axis=0), order)
        value = tf.einsum("nhd,dhs->nhs", pooled, self._updated_kernel("value"))
        return tf.reshape(value + self._weight("value", "bias"), [-1, self._heads * self._size])

    def finish(self, x: tf.Tensor, attended: tf.Tensor) -> tf.Tensor:
        """Everything after attention: projection, feed-forward, and both residual norms."""
        x += self._dropout(self._dense(attended, "attention_output"))
        x = self._norm(x, "self_attention_layer_norm")
        return self._norm(x + self._dropout(self._feed_forward(x)), "feedforward_layer_norm")

    def _feed_forward(self, x: tf.Tensor) -> tf.Tensor:
        widen, narrow = "feedforward_intermediate_dense", "feedforward_output_dense"
        wide = self._dense(x, widen)
        if not self._own_gelu:
            return self._dense(self._activation(wide), narrow)
        product = self._product(_twice_gelu(wide), narrow) * 0.5
        return tf.nn.bias_add(product, self._weight(narrow, "bias"))

    def _weight(self, *name: str) -> tf.Tensor:
        return tf.cast(tf.convert_to_tensor(self._weights[name]), self._dtype)

    def _updated_kernel(self, name: str) -> tf.Tensor:
        kernel = self._weight(name, "kernel")
        if name not in self._updates:
            return kernel
        return kernel + tf.cast(
            tf.reshape(tf.matmul(*self._updates[name]), kernel.shape), self._dtype
        )

    def _product(self, x: tf.Tensor, name: str) -> tf.Tensor:
        """Multiplies `x` by a kernel.

        An update is applied to `x` apart, so that no gradient of the whole kernel is computed.
        """
        width = self._weights[name, "bias"].shape.num_elements()
        product = x @ tf.reshape(self._weight(name, "kernel"), [-1, width])
        if name not in self._updates:
            return product
        down, up = self._updates[name]
        return product + x @ tf.cast(down, x.dtype) @ tf.cast(up, x.dtype)

    def _dense(self, x: tf.Tensor, name: str) -> tf.Tensor:
        return tf.nn.bias_add(self._product(x, name), tf.reshape(self._weight(name, "bias"), [-1]))

    def _norm(self, x: tf.Tensor, name: str) -> tf.Tensor:
        gamma, beta = self._weights[name, "gamma"], self._weights[name, "beta"]
        epsilon = self._layer.layer_norm_epsilon
        normed = _layer_norm(x, gamma, beta, epsilon)
        return tf.cast(normed, x.dtype)
