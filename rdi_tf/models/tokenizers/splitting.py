"""Normalises text, and cuts it into added tokens and words."""

import base64
import dataclasses
import functools
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import tensorflow as tf
import tensorflow_text

from rdi_tf.models.tokenizers import subwords

Rewrite = Callable[[tf.Tensor], tf.Tensor]

# The insides of character classes. RE2's own \s knows only ASCII.
UNUSUAL_SPACE = r"\t-\r\x85\xa0\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}"
SPACE = f" {UNUSUAL_SPACE}"
INVISIBLE = r"\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\p{Cf}\p{Co}\x{fffd}"
_CHINESE = (
    r"\x{3400}-\x{4dbf}\x{4e00}-\x{9fff}\x{f900}-\x{faff}\x{20000}-\x{2a6df}\x{2a700}-\x{2b81f}"
    r"\x{2b920}-\x{2ceaf}\x{2f800}-\x{2fa1f}"
)


def replace(pattern: str, rewrite: str | bytes) -> Rewrite:
    r"""Rewrites every match. In `rewrite`, `\0` stands for the match."""
    return lambda text: tf.strings.regex_replace(text, pattern, rewrite)


def chain(*steps: Rewrite) -> Rewrite:
    """Joins steps into one, which runs them in order."""
    return lambda text: functools.reduce(lambda done, step: step(done), steps, text)


def literal(text: str) -> str:
    """The RE2 pattern that matches just `text`."""
    return "".join(rf"\x{{{ord(character):x}}}" for character in text)


def normalizer(spec: Mapping[str, Any] | None) -> Rewrite:
    """Builds the step that the `normalizer` of a tokenizer.json describes."""
    if spec is None:
        return chain()
    match kind := spec["type"]:
        case "Sequence":
            return chain(*map(normalizer, spec["normalizers"]))
        case "BertNormalizer":
            return _bert(spec)
        case "NFC" | "NFD" | "NFKC" | "NFKD":
            return lambda text: tensorflow_text.normalize_utf8(text, kind)
        case "Lowercase":
            # TensorFlow would end the text at a NUL, so a noncharacter stands in for it.
            return chain(replace(r"\x00", "\uffff"), _lower, replace("\uffff", "\0"))
        case "StripAccents":
            return replace(r"\p{M}", "")
        case "Strip":
            ends = {"strip_left": f"^[{SPACE}]+", "strip_right": f"[{SPACE}]+$"}
            return chain(*(replace(pattern, "") for end, pattern in ends.items() if spec[end]))
        case "Replace":
            return replace(_pattern(spec["pattern"]), spec["content"].replace("\\", "\\\\"))
        case "Precompiled":
            return subwords.character_map(base64.b64decode(spec["precompiled_charsmap"] or ""))
    raise ValueError(f"its tokenizer's normalizer {kind!r} is not supported")


def _bert(spec: Mapping[str, Any]) -> Rewrite:
    steps = []
    if spec["clean_text"]:
        steps += [replace(f"[{INVISIBLE}]", ""), replace(f"[{UNUSUAL_SPACE}]", " ")]
    if spec["handle_chinese_chars"]:
        steps.append(replace(f"[{_CHINESE}]", r" \0 "))
    if spec["lowercase"] if spec["strip_accents"] is None else spec["strip_accents"]:
        steps += [normalizer({"type": "NFD"}), replace(r"\p{Mn}", "")]
    if spec["lowercase"]:
        steps.append(_lower if spec["clean_text"] else normalizer({"type": "Lowercase"}))
    return chain(*steps)


def _lower(text: tf.Tensor) -> tf.Tensor:
    """Lower-cases letter by letter. TensorFlow would give a word's last sigma its final form."""
    return tf.strings.lower(tf.strings.regex_replace(text, "\u03a3", "\u03c3"), "utf-8")


def _pattern(spec: Mapping[str, str]) -> str:
    if "String" in spec:
        return literal(spec["String"])
    # Beyond repeated plain characters, RE2 and Transformers' engine read a pattern differently.
    if not re.fullmatch(r"([\w ](\+|\{[1-9]\d*,\d*\})?)+", spec["Regex"]):
        raise ValueError(f"its tokenizer's Replace pattern {spec['Regex']!r} is not supported")
    return spec["Regex"]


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
        """Returns the same parts, with other text."""
        return Parts(rewrite(self.text), self.owner, self.token)

    def cut(self, separator: bytes) -> tuple["Parts", tf.Tensor]:
        """Returns smaller parts, some of them empty, and each one's place in its parent."""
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
    """Builds the steps that the `pre_tokenizer` of a tokenizer.json describes."""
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
