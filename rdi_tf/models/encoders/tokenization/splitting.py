"""Cuts text at its added tokens, and what lies between them into words."""

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import tensorflow as tf

from rdi_tf.models.encoders.tokenization.normalizers import (
    SPACE,
    UNUSUAL_SPACE,
    Rewrite,
    chain,
    literal,
    replace,
)

_CUT = b"\xff"  # No UTF-8 text holds this byte, and no character class matches it.
_PUNCTUATION = r"!-/:-@\[-`{-~\p{P}"
_BYTE_LEVEL_WORD = (
    rf"'(?:s|t|re|ve|m|ll|d)| ?\p{{L}}+| ?\p{{N}}+| ?[^{SPACE}\p{{L}}\p{{N}}]+|[{SPACE}]+"
)


@dataclasses.dataclass(frozen=True)
class Parts:
    """The stretches of some texts, in order.

    Attributes:
        text: `[m]` strings, empty for an added token.
        owner: `[m]` numbers of the texts that they came from.
        token: `[m]` ids of the added tokens, and -1 elsewhere.
    """

    text: tf.Tensor
    owner: tf.Tensor
    token: tf.Tensor

    def rewritten(self, rewrite: Rewrite) -> "Parts":
        """The same parts, with other text."""
        return Parts(rewrite(self.text), self.owner, self.token)

    def cut(self, separator: bytes) -> tuple["Parts", tf.Tensor]:
        """Smaller parts, some of them empty, and the place of each in the one that it came from."""
        where, text, _ = tf.raw_ops.StringSplitV2(input=self.text, sep=separator)
        owner, token = (tf.gather(values, where[:, 0]) for values in (self.owner, self.token))
        return Parts(text, owner, token), where[:, 1]


Split = Callable[[Parts], Parts]


def added_tokens(tokens: Sequence[Mapping[str, Any]]) -> Split:
    """Takes out these `added_tokens` of a tokenizer.json: the leftmost first, then the longest."""
    tokens = sorted((t for t in tokens if t["content"]), key=lambda token: -len(token["content"]))
    if not tokens:
        return lambda parts: parts
    if lone := [token["content"] for token in tokens if token["single_word"]]:
        raise ValueError(f"its added token {lone[0]!r} sets single_word, which is not supported")
    spaces = f"[{SPACE}]*"
    pattern = "|".join(
        spaces * t["lstrip"] + literal(t["content"]) + spaces * t["rstrip"] for t in tokens
    )
    contents, ids = ([token[field] for token in tokens] for field in ("content", "id"))

    def split(parts: Parts) -> Parts:
        parts, place = parts.rewritten(replace(pattern, _CUT + rb"\0" + _CUT)).cut(_CUT)
        is_token = place % 2 == 1
        places = tf.where(is_token)
        found = tf.gather_nd(parts.text, places)[:, None]
        bare = tf.strings.regex_replace(found, f"^{spaces}|{spaces}$", "")
        same = tf.equal(found, contents) | tf.equal(bare, contents)
        which = tf.argmax(tf.cast(same, tf.int32), axis=1)
        token = tf.tensor_scatter_nd_update(parts.token, places, tf.gather(ids, which))
        return Parts(tf.where(is_token, "", parts.text), parts.owner, token)

    return split


def pre_tokenizers(spec: Mapping[str, Any] | None) -> list[Split]:
    """From the `pre_tokenizer` of a tokenizer.json."""
    if spec is None:
        return []
    plain_spaces = replace(f"[{UNUSUAL_SPACE}]", " ")
    match kind := spec["type"]:
        case "Sequence":
            return [split for part in spec["pretokenizers"] for split in pre_tokenizers(part)]
        case "WhitespaceSplit":
            return [_splitter(b" ", plain_spaces)]
        case "BertPreTokenizer":
            return [_splitter(b" ", plain_spaces, replace(f"[{_PUNCTUATION}]", r" \0 "))]
        case "Metaspace":
            return [_metaspace(spec)]
        case "ByteLevel":
            return [_byte_level(spec)]
    raise ValueError(f"its tokenizer's pre_tokenizer {kind!r} is not supported")


def _splitter(separator: bytes, *rewrites: Rewrite) -> Split:
    return lambda parts: parts.rewritten(chain(*rewrites)).cut(separator)[0]


def _metaspace(spec: Mapping[str, Any]) -> Split:
    mark = spec["replacement"]
    scheme = spec.get("prepend_scheme", "always") if spec.get("add_prefix_space", True) else "never"
    if scheme not in ("always", "never"):
        raise ValueError(f"its tokenizer's prepend_scheme {scheme!r} is not supported")
    steps = [replace(" ", mark)]
    if scheme == "always":
        steps.append(replace(f"^[^{literal(mark)}]", mark + r"\0"))
    if spec.get("split", True):
        steps.append(replace(literal(mark), _CUT + rb"\0"))
    return _splitter(_CUT, *steps)


def _byte_level(spec: Mapping[str, Any]) -> Split:
    steps = [replace("^[^ ]", r" \0")] if spec["add_prefix_space"] else []
    if spec.get("use_regex", True):
        # The last space before a word is cut from the rest first, since RE2 cannot look ahead.
        steps.append(replace(f"[{SPACE}][^{SPACE}]", _CUT + rb"\0"))
        steps.append(replace(_BYTE_LEVEL_WORD, rb"\0" + _CUT))
    return _splitter(_CUT, *steps)
