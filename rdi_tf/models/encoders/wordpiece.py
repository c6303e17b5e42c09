"""BERT's WordPiece tokenisation, in ops that TF Serving links."""

from collections.abc import Sequence
from typing import Any

import keras
import tensorflow as tf
import tensorflow_text

from rdi_tf.errors import InputError

# BERT deletes these, where TF.Text would turn them into a space and so split the word.
_INVISIBLE = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\p{Cf}\p{Co}\x{fffd}]"


@keras.saving.register_keras_serializable(package="rdi_tf")
class WordPieces(keras.layers.Layer):
    """Turns strings into the token ids that a BERT checkpoint was trained on.

    `[CLS]` or `[SEP]` typed in a comment is ordinary text, never a control token.

    Args:
        vocabulary: The tokens, in order of id.
        lowercase: Whether to lower-case and strip accents, as uncased checkpoints do.
    """

    def __init__(self, vocabulary: Sequence[str], lowercase: bool, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        tokens = list(vocabulary)
        for token in ("[CLS]", "[SEP]", "[UNK]"):
            if token not in tokens:
                raise InputError(f"`vocabulary` has no {token}: it must be a BERT WordPiece list.")
        # One string, because Keras would walk a list of 30,000 on every save and trace.
        self._vocabulary = "\n".join(tokens)
        self.lowercase = lowercase
        self.start_id = tokens.index("[CLS]")
        self.end_id = tokens.index("[SEP]")
        self.unknown_id = tokens.index("[UNK]")
        with tf.init_scope():
            self._splitter = tensorflow_text.FastWordpieceTokenizer(tokens, token_out_type=tf.int32)
        self.built = True

    def tokenize(self, text: tf.Tensor) -> tf.RaggedTensor:
        """Maps `[n]` strings to `[n, None]` ids, uncut and without `[CLS]` or `[SEP]`."""
        text = tf.strings.regex_replace(text, _INVISIBLE, "")
        if self.lowercase:
            # Not FastBertNormalizer: it also folds "…", "ß" and "½", which BERT keeps.
            text = tensorflow_text.normalize_utf8(text, "NFD")
            text = tf.strings.lower(tf.strings.regex_replace(text, r"\p{Mn}", ""), "utf-8")
        return self._splitter.tokenize(text)

    def windows(
        self, text: tf.Tensor, max_length: int, first_only: bool
    ) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
        """Cuts each text into windows of at most `max_length` tokens, as `[CLS] ... [SEP]`.

        A long text is cut into windows of equal size, so that none is a stub of a few tokens.

        Args:
            text: `[n]` strings.
            max_length: The size of a window, counting `[CLS]` and `[SEP]`.
            first_only: Keep just the first `max_length` tokens of each text.

        Returns:
            `[windows, longest]` ids, of which those past a window's length are arbitrary;
            `[windows]` lengths; and the `[windows]` index of the text that each came from.
        """
        pieces = self.tokenize(text)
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
        source = tf.concat([[self.start_id, self.end_id], pieces.flat_values], axis=0)
        position = tf.range(tf.maximum(tf.reduce_max(sizes), 0) + 2)[None]
        inside = (position > 0) & (position <= sizes[:, None])
        index = tf.where(inside, starts[:, None] + position + 1, tf.minimum(position, 1))
        return tf.gather(source, index), sizes + 2, owners

    def get_config(self) -> dict[str, Any]:
        """Keeps the vocabulary in the config, so that a saved model loads offline."""
        return {**super().get_config(), "vocabulary": self._vocabulary, "lowercase": self.lowercase}

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> "WordPieces":
        """Inverts `get_config`."""
        return cls(**{**config, "vocabulary": config["vocabulary"].split("\n")})
