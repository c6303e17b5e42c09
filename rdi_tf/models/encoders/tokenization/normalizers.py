"""The first step of a tokenizer: from text to text, such as lower-casing."""

import base64
import functools
import re
from collections.abc import Callable, Mapping
from typing import Any

import tensorflow as tf
import tensorflow_text

from rdi_tf.models.encoders.tokenization import subwords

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
    """One step after another."""
    return lambda text: functools.reduce(lambda done, step: step(done), steps, text)


def literal(text: str) -> str:
    """The RE2 pattern that matches just `text`."""
    return "".join(rf"\x{{{ord(character):x}}}" for character in text)


def normalizer(spec: Mapping[str, Any] | None) -> Rewrite:
    """From the `normalizer` of a tokenizer.json."""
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
    """Letter by letter, where TensorFlow alone would give a word's last sigma its final form."""
    return tf.strings.lower(tf.strings.regex_replace(text, "\u03a3", "\u03c3"), "utf-8")


def _pattern(spec: Mapping[str, str]) -> str:
    if "String" in spec:
        return literal(spec["String"])
    # Beyond repeated plain characters, RE2 and Transformers' engine read a pattern differently.
    if not re.fullmatch(r"([\w ](\+|\{[1-9]\d*,\d*\})?)+", spec["Regex"]):
        raise ValueError(f"its tokenizer's Replace pattern {spec['Regex']!r} is not supported")
    return spec["Regex"]
