"""Tokenizers as Keras layers, and the windows that a classifier cuts from their tokens."""

import functools
import json
import re
from collections.abc import Mapping, Sequence
from typing import Any, Protocol

import keras
import tensorflow as tf
import tensorflow_text

from rdi_tf.errors import InputError, check_format_version
from rdi_tf.models.tokenizers import splitting
from rdi_tf.models.tokenizers.definitions import from_tokens, resolve
from rdi_tf.models.tokenizers.splitting import INVISIBLE, normalizer
from rdi_tf.models.tokenizers.subwords import subword_model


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
        """Counts, as `[n]` int32, the tokens of a longer text that lie within each prefix of it."""

    def transformers_files(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """A tokenizer.json that gives the same ids, and the settings that go with it."""


def whole_words(tokenizer: Tokenizer, most: int = 24_000) -> list[str]:
    """Returns the first lower-case words that are each one token."""
    vocabulary = tokenizer.transformers_files()[0]["model"]["vocab"]
    tokens = [entry if isinstance(entry, str) else entry[0] for entry in vocabulary]
    marked = [token[1:] for token in tokens if token.startswith(("Ġ", "▁"))]
    return [word for word in marked or tokens if re.fullmatch("[a-z]{3,}", word)][:most]


def windows(
    tokenizer: Tokenizer, text: tf.Tensor, max_length: int, first_only: bool
) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
    """Cuts each text into windows of at most `max_length` tokens, each with a start and an end.

    A long text is cut into windows of equal size, so that none is a stub of a few tokens. With
    `first_only`, each of the `[n]` texts keeps just its first `max_length` tokens.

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


_FORMAT_VERSION = 1


@keras.saving.register_keras_serializable(package="rdi_tf")
class CheckpointTokenizer(keras.layers.Layer):
    """Gives the ids that Transformers gives, and raises ValueError for a step that it lacks.

    Args:
        definition: The text of a tokenizer.json. A string, since Keras would walk a dict.
        settings: The text of a tokenizer_config.json that names the special tokens.
    """

    def __init__(self, definition: str, settings: str, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._definition, self._settings = definition, settings
        named = json.loads(settings)
        with tf.init_scope():
            self._steps = _steps(definition, bool(named.get("split_special_tokens")))
        self.pad_id = self._steps.added_ids.get(named.get("pad_token"))
        self.start_id, self.end_id = self._steps.ends
        self.built = True

    def tokenize(self, text: tf.Tensor) -> tf.RaggedTensor:
        """Maps `[n]` strings to `[n, None]` ids, uncut and without the start or the end."""
        return self._steps.tokenize(text)

    def tokens_before(self, prefixes: tf.Tensor) -> tf.Tensor:
        """Counts each prefix's tokens. A last space is left out: it belongs to the next word."""
        prefixes = tf.strings.regex_replace(prefixes, " $", "")
        return tf.cast(self.tokenize(prefixes).row_lengths(), tf.int32)

    def transformers_files(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """Returns the contents of tokenizer.json and tokenizer_config.json."""
        return json.loads(self._definition), json.loads(self._settings)

    def get_config(self) -> dict[str, Any]:
        """Keeps the files in the config, so that a saved model loads offline."""
        own = {"definition": self._definition, "settings": self._settings}
        return {**super().get_config(), "format_version": _FORMAT_VERSION, **own}

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> "CheckpointTokenizer":
        """Inverts `get_config`."""
        config = dict(config)
        check_format_version("the tokenizer", config.pop("format_version"), _FORMAT_VERSION)
        return cls(**config)


class _Steps:
    def __init__(self, definition: str, split_special_tokens: bool) -> None:
        spec = json.loads(definition)
        model, last = spec["model"], spec["pre_tokenizer"] or {}
        last = (last.get("pretokenizers") or [last])[-1]
        self.ends = _ends(spec["post_processor"])
        self.added_ids = {token["content"]: token["id"] for token in spec["added_tokens"]}
        normalize = normalizer(spec["normalizer"])
        added = [t for t in spec["added_tokens"] if not (split_special_tokens and t["special"])]
        late = [token for token in added if token["normalized"]]
        if late:
            contents = normalize(tf.constant([token["content"] for token in late])).numpy()
            late = [t | {"content": c.decode()} for t, c in zip(late, contents, strict=True)]
        self._splits: list[splitting.Split] = [
            splitting.added_tokens([token for token in added if not token["normalized"]]),
            lambda parts: parts.rewritten(normalize),
            splitting.added_tokens(late),
            *splitting.pre_tokenizers(spec["pre_tokenizer"]),
        ]
        self._subwords = subword_model(model, byte_level=last.get("type") == "ByteLevel")

    def tokenize(self, text: tf.Tensor) -> tf.RaggedTensor:
        text = tf.strings.unicode_transcode(text, "UTF-8", "UTF-8")  # Replaces invalid bytes.
        count = tf.size(text)
        parts = splitting.Parts(text, tf.range(count), tf.fill([count], -1))
        for split in self._splits:
            parts = split(parts)
        pieces = self._subwords(parts.text)
        sizes = tf.where(parts.token < 0, tf.cast(pieces.row_lengths(), tf.int32), 1)
        ids = tf.repeat(parts.token, sizes)
        ids = tf.tensor_scatter_nd_update(ids, tf.where(ids < 0), pieces.flat_values)
        lengths = tf.cast(tf.math.unsorted_segment_sum(sizes, parts.owner, count), tf.int64)
        return tf.RaggedTensor.from_row_lengths(ids, lengths, validate=False)


# A model is copied several times in a run, and a large vocabulary takes a second to prepare.
_steps = functools.lru_cache(maxsize=2)(_Steps)


def _ends(spec: Mapping[str, Any] | None) -> tuple[int, int]:
    """The ids that the `post_processor` of a tokenizer.json puts around a text."""
    match spec:
        case {"type": "Sequence", "processors": [{"type": "ByteLevel"}, inner]}:
            return _ends(inner)
        case {"type": "BertProcessing" | "RobertaProcessing", "cls": [_, start], "sep": [_, end]}:
            return start, end
        case {
            "type": "TemplateProcessing",
            "single": [
                {"SpecialToken": {"id": first, "type_id": 0}},
                {"Sequence": {"type_id": 0}},
                {"SpecialToken": {"id": last, "type_id": 0}},
            ],
            "special_tokens": special,
        }:
            (start,), (end,) = special[first]["ids"], special[last]["ids"]
            return start, end
    raise ValueError("its tokenizer's post_processor does not put one token on each side of a text")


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
        """Counts each prefix's tokens. Words are split first, so they match the whole text's."""
        return tf.cast(self.tokenize(prefixes).row_lengths(), tf.int32)

    def transformers_files(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """Returns the contents of tokenizer.json and tokenizer_config.json."""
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
