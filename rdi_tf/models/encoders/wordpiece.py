"""BERT's WordPiece tokenisation, in ops that TF Serving links."""

from collections.abc import Sequence
from typing import Any

import keras
import keras_hub
import tensorflow as tf
import tensorflow_text

from rdi_tf.errors import InputError
from rdi_tf.models.encoders.transformers_files import transformers_file, transformers_json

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

    def tokens_before(self, prefixes: tf.Tensor) -> tf.Tensor:
        """`[n]` counts. Words are split apart first, so a prefix keeps its tokens in context."""
        return tf.cast(self.tokenize(prefixes).row_lengths(), tf.int32)

    def ids_of_word(self, word: str) -> list[int]:
        """The one known piece that spells `word`, if there is one."""
        pieces: list[int] = self.tokenize(tf.constant([word])).flat_values.numpy().tolist()
        return pieces if len(pieces) == 1 and pieces != [self.unknown_id] else []

    def get_config(self) -> dict[str, Any]:
        """Keeps the vocabulary in the config, so that a saved model loads offline."""
        return {**super().get_config(), "vocabulary": self._vocabulary, "lowercase": self.lowercase}

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> "WordPieces":
        """Inverts `get_config`."""
        return cls(**{**config, "vocabulary": config["vocabulary"].split("\n")})


def load_word_pieces(name: str) -> WordPieces:
    """The tokenizer of a KerasHub preset, `hf://` name or folder."""
    # KerasHub needs `tokenizer_config.json`, which Google's small BERTs lack, and `vocab.txt`,
    # which Transformers 5 no longer writes. So a Transformers checkpoint is read directly.
    if vocabulary_file := transformers_file(name, "vocab.txt"):
        tokens = vocabulary_file.read_text(encoding="utf-8").rstrip("\n").split("\n")
    elif "model" in (whole := transformers_json(name, "tokenizer.json")):
        if whole["model"].get("type", "WordPiece") != "WordPiece":
            raise ValueError(f"its tokenizer is {whole['model']['type']}, not WordPiece")
        tokens = sorted(whole["model"]["vocab"], key=whole["model"]["vocab"].get)
    else:
        preset = keras_hub.tokenizers.Tokenizer.from_preset(name)
        return WordPieces(preset.get_vocabulary(), preset.lowercase)
    config = transformers_json(name, "tokenizer_config.json")
    lowercase = config.get("do_lower_case", True)
    if config.get("strip_accents") not in (None, lowercase):
        raise ValueError("its tokenizer sets strip_accents apart from do_lower_case")
    return WordPieces(tokens, lowercase)
