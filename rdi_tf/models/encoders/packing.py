"""Moves a batch between two layouts: packed (real tokens only) and padded (for attention)."""

import dataclasses
from collections.abc import Callable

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
    def of(cls, rows: tf.Tensor, starts: tf.Tensor, lengths: tf.Tensor) -> "Block":
        """Builds the block of `rows`, from the `[n]` starts and lengths of all packed rows."""
        starts, lengths = tf.gather(starts, rows)[:, None], tf.gather(lengths, rows)[:, None]
        position = tf.range(tf.maximum(tf.reduce_max(lengths), 1))[None]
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
