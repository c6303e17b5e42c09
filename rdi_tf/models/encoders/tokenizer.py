"""What a classifier asks of any tokenizer, and the windows that it cuts from the tokens."""

from typing import Any, Protocol

import tensorflow as tf


class Tokenizer(Protocol):
    """Turns text into a checkpoint's ids, in graph ops. It is also a registered Keras layer.

    Attributes:
        start_id: Opens each window, as `[CLS]` does.
        end_id: Closes it.
    """

    start_id: int
    end_id: int

    def tokenize(self, text: tf.Tensor) -> tf.RaggedTensor:
        """Maps `[n]` strings to `[n, None]` int32 ids, uncut and without the start or the end."""

    def tokens_before(self, prefixes: tf.Tensor) -> tf.Tensor:
        """`[n]` int32: how many tokens of a longer text lie within each of these starts of it."""

    def ids_of_word(self, word: str) -> list[int]:
        """The known tokens that spell all of `word` alone, at any place in a sentence."""

    def transformers_files(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """A tokenizer.json that gives the same ids, and the settings that go with it."""


def windows(
    tokenizer: Tokenizer, text: tf.Tensor, max_length: int, first_only: bool
) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
    """Cuts each text into windows of at most `max_length` tokens, each with a start and an end.

    A long text is cut into windows of equal size, so that none is a stub of a few tokens.

    Args:
        tokenizer: The encoder's.
        text: `[n]` strings.
        max_length: The size of a window, counting its start and end tokens.
        first_only: Keep just the first `max_length` tokens of each text.

    Returns:
        `[windows, longest]` ids, of which those past a window's length are arbitrary;
        `[windows]` lengths; and the `[windows]` index of the text that each came from.
    """
    pieces = tokenizer.tokenize(text)
    splits = tf.cast(pieces.row_splits, tf.int32)
    starts, sizes, room = splits[:-1], splits[1:] - splits[:-1], max_length - 2
    if first_only:
        owners, sizes = tf.range(tf.size(starts)), tf.minimum(sizes, room)
    else:
        counts = tf.maximum((sizes + room - 1) // room, 1)
        slots = tf.cast(tf.where(tf.sequence_mask(counts)), tf.int32)
        owners, rank = slots[:, 0], slots[:, 1]
        total = tf.gather(sizes, owners)
        stride = tf.gather((sizes + counts - 1) // counts, owners)
        starts = tf.gather(starts, owners) + rank * stride
        sizes = tf.minimum(stride, total - rank * stride)
    source = tf.concat([[tokenizer.start_id, tokenizer.end_id], pieces.flat_values], axis=0)
    position = tf.range(tf.maximum(tf.reduce_max(sizes), 0) + 2)[None]
    inside = (position > 0) & (position <= sizes[:, None])
    index = tf.where(inside, starts[:, None] + position + 1, tf.minimum(position, 1))
    return tf.gather(source, index), sizes + 2, owners
