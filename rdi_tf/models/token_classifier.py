"""The classifier of Kowdeed's "Unbiased Toxic Comments Prediction": a score for every token."""

import re
from collections.abc import Sequence
from typing import Any

import keras
import numpy as np
import scipy.special
import tensorflow as tf

from rdi_tf.errors import InputError
from rdi_tf.models.classifier import TextClassifier
from rdi_tf.models.tokenizers.layer import windows

# A word is tokenised with the space before it, which some vocabularies make a part of it.
_SPACE = " \t\r\n"
_WORD = re.compile(f"[{_SPACE}]*[^{_SPACE}]+")


@keras.saving.register_keras_serializable(package="rdi_tf")
class TokenClassifier(TextClassifier):
    """A `TextClassifier` whose head reads the last few layers, and gives each token a logit.

    Args:
        *args: As for `TextClassifier`.
        head_layers: How many layers are concatenated, or all if the encoder has fewer.
        pooling: `max` takes the highest logit of a comment's own tokens, so that some word
            accounts for every flag. `first` takes the logit of the start token.
        **kwargs: As for `TextClassifier`.

    Example:
        >>> model = rdi_tf.TokenClassifier.from_preset(backbone)
        >>> [word for word, score in model.word_scores(["You are kind"])[0]]
        ['You', 'are', 'kind']
    """

    def __init__(
        self, *args: Any, head_layers: int = 4, pooling: str = "max", **kwargs: Any
    ) -> None:
        if pooling not in ("max", "first"):
            raise InputError(f"`pooling` is {pooling!r}; it must be 'max' or 'first'.")
        if head_layers < 1:
            raise InputError(f"`head_layers` is {head_layers}; at least 1 is needed.")
        self.head_layers = head_layers
        self.pooling = pooling
        super().__init__(*args, **kwargs)

    def word_scores(self, texts: Sequence[str]) -> list[list[tuple[str, float]]]:
        """Each text's words, with the highest probability of each word's tokens.

        The highest of them is the text's score. A word that the model does not read gets 0. A
        token is scored in its context, so this shows where the model looked, not a cause.
        """
        if self.pooling != "max":
            raise InputError("with `pooling='first'` only the start token has a trained score.")
        scored = []
        for text in texts:
            words = _WORD.findall(text.rstrip(_SPACE))
            sizes = self.tokenizer.tokenize(tf.constant(words, tf.string)).row_lengths().numpy()
            ids, lengths, _ = windows(
                self.tokenizer, tf.constant([text]), self.max_length, self.truncate
            )
            logits = (
                self.head(self._states(ids, lengths, False, self.head_layers))[:, 0]
                .numpy()
                .astype(np.float64)
            )
            inner = [part[1:-1] for part in np.split(logits, np.cumsum(lengths)[:-1])]
            by_word = np.split(scipy.special.expit(np.concatenate(inner)), np.cumsum(sizes))[:-1]
            scores = (float(part.max(initial=0)) for part in by_word)
            scored.append(list(zip((word.lstrip(_SPACE) for word in words), scores, strict=True)))
        return scored

    def _build_below_head(self) -> int:
        return int(self.backbone.hidden_dim * min(self.head_layers, self.backbone.num_layers))

    def _read(self, ids: tf.Tensor, lengths: tf.Tensor, training: bool) -> tuple[Any, Any]:
        states = self._states(ids, lengths, training, self.head_layers)
        logits = self.head(self._drop(states, training))
        owners, position = tf.unstack(tf.where(tf.sequence_mask(lengths)), 2, axis=1)
        if self.pooling == "max":
            last = tf.gather(tf.cast(lengths, position.dtype), owners) - 1
            # An empty comment has no token of its own, and is left with the start and the end.
            read = ((position > 0) & (position < last)) | (last == 1)
        else:
            read = position == 0
        pooled = tf.math.segment_max(tf.where(read[:, None], logits, logits.dtype.min), owners)
        return pooled, tf.math.segment_mean(tf.cast(states, logits.dtype), owners)

    def get_config(self) -> dict[str, Any]:
        """Adds the head's options."""
        return {**super().get_config(), "head_layers": self.head_layers, "pooling": self.pooling}
