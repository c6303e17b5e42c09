"""WordPiece tokenisation from a bare vocabulary, as KerasHub's presets and format 1 have it."""

from collections.abc import Sequence
from typing import Any

import keras
import tensorflow as tf
import tensorflow_text

from rdi_tf.errors import InputError
from rdi_tf.models.encoders.tokenization.definitions import from_tokens
from rdi_tf.models.encoders.tokenization.normalizers import INVISIBLE
from rdi_tf.models.encoders.tokenization.resolving import resolve

# BERT deletes these, where TF.Text would turn them into a space and so split the word.
_INVISIBLE = f"[{INVISIBLE}]"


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

    def tokens_before(self, prefixes: tf.Tensor) -> tf.Tensor:
        """`[n]` counts. Words are split apart first, so a prefix keeps its tokens in context."""
        return tf.cast(self.tokenize(prefixes).row_lengths(), tf.int32)

    def ids_of_word(self, word: str) -> list[int]:
        """The one known piece that spells `word`, if there is one."""
        pieces: list[int] = self.tokenize(tf.constant([word])).flat_values.numpy().tolist()
        return pieces if len(pieces) == 1 and pieces != [self.unknown_id] else []

    def transformers_files(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """What tokenizer.json and tokenizer_config.json hold."""
        tokens = self._vocabulary.split("\n")
        options = {"do_lower_case": self.lowercase, "split_special_tokens": True}
        definition, settings = resolve(from_tokens(tokens), options, "BertTokenizer", len(tokens))
        return definition | {"added_tokens": []}, settings

    def get_config(self) -> dict[str, Any]:
        """Keeps the vocabulary in the config, so that a saved model loads offline."""
        return {**super().get_config(), "vocabulary": self._vocabulary, "lowercase": self.lowercase}

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> "WordPieces":
        """Inverts `get_config`."""
        return cls(**{**config, "vocabulary": config["vocabulary"].split("\n")})
