"""A checkpoint's whole tokenizer as one Keras layer."""

import functools
import json
from collections.abc import Mapping
from typing import Any

import keras
import tensorflow as tf

from rdi_tf.errors import check_format_version
from rdi_tf.models.encoders.tokenization import splitting
from rdi_tf.models.encoders.tokenization.normalizers import normalizer
from rdi_tf.models.encoders.tokenization.subwords import subword_model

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
        """`[n]` counts. A last space is left out, since it belongs to the next word."""
        prefixes = tf.strings.regex_replace(prefixes, " $", "")
        return tf.cast(self.tokenize(prefixes).row_lengths(), tf.int32)

    def ids_of_word(self, word: str) -> list[int]:
        """The known pieces that spell `word` after a space or, with a capital, at the start."""
        # In small letters and with no space, a byte-level piece is mostly the end of a longer word.
        spellings = [f" {word}", *([word] if word[:1].isupper() else [])]
        found = self.tokenize(tf.constant(spellings)).to_list()
        return sorted({ids[0] for ids in found if len(ids) == 1} - {self._steps.unknown_id})

    def transformers_files(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """What tokenizer.json and tokenizer_config.json hold."""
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
        self.unknown_id = (
            model["unk_id"] if "unk_id" in model else model["vocab"].get(model.get("unk_token"))
        )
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
