"""The last step of a tokenizer: from `[m]` words to the `[m, None]` ids of their pieces."""

import itertools
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
import tensorflow as tf
import tensorflow_text

from rdi_tf.models.tokenizers import definitions

Subwords = Callable[[tf.Tensor], tf.RaggedTensor]

# A byte-level vocabulary spells each byte that does not print as a letter from U+0100 on.
_UNPRINTED = [*range(0x21), *range(0x7F, 0xA1), 0xAD]
_BYTE_LETTERS = {byte: chr(byte) for byte in range(256)} | {
    byte: chr(0x100 + rank) for rank, byte in enumerate(_UNPRINTED)
}
# We spell it as Latin-1 does, which takes one op. NUL keeps its letter: SentencePiece refuses it.
_TO_LATIN_1 = {ord(letter): byte for byte, letter in _BYTE_LETTERS.items() if byte}
_BPE_FIXED = ("dropout", "continuing_subword_prefix", "end_of_word_suffix", "ignore_merges")
# Sums of scores on this grid are exact in float32, so that ties fall as in Transformers' float64.
_SCORE_GRID = 2**16
# A character map with an empty trie. With no map at all, SentencePiece logs a line at each load.
_NO_RULES = (1024).to_bytes(4, "little") + (1 << 10).to_bytes(4, "little") + bytes(1021)


def subword_model(spec: Mapping[str, Any], byte_level: bool) -> Subwords:
    """Builds the `model` of a tokenizer.json. Words are read as bytes if `byte_level`."""
    kind = spec["type"]
    if kind not in _MODELS:
        raise ValueError(f"its tokenizer's model {kind!r} is not supported")
    if byte_level != (kind == "BPE"):
        has = "with" if byte_level else "without"
        raise ValueError(f"its tokenizer is {kind} {has} a last ByteLevel step: not supported")
    for setting in ("byte_fallback", *(_BPE_FIXED if byte_level else ())):
        if spec.get(setting):
            raise ValueError(f"its tokenizer sets {setting}, which is not supported")
    return _MODELS[kind](spec)


def character_map(precompiled: bytes) -> Callable[[tf.Tensor], tf.Tensor]:
    """Builds SentencePiece's normalisation step, as a model that has no words to look up."""
    model = _sentencepiece([("a", 0.0)], definitions.CHARACTERS, precompiled)
    return lambda text: tf.strings.reduce_join(_encode(model, text, tf.string), axis=1)


def _word_piece(spec: Mapping[str, Any]) -> Subwords:
    tokens = {number: token for token, number in spec["vocab"].items() if token}
    if spec["unk_token"] not in spec["vocab"]:
        raise ValueError(f"its vocabulary has no {spec['unk_token']}")
    longest = spec["max_input_chars_per_word"]
    splitter = tensorflow_text.FastWordpieceTokenizer(
        # A token that is listed twice leaves a gap, which gets a filler that no word can match.
        [tokens.get(number, f"\n\n{number}") for number in range(max(tokens) + 1)],
        suffix_indicator=spec["continuing_subword_prefix"],
        max_bytes_per_word=4 * longest + 1,
        token_out_type=tf.int32,
        unknown_token=spec["unk_token"],
        no_pretokenization=True,
    )
    return lambda words: splitter.tokenize(
        tf.where(tf.strings.length(words, unit="UTF8_CHAR") > longest, "\n", words)
    )


def _unigram(spec: Mapping[str, Any]) -> Subwords:
    if spec.get("unk_id") is None:
        raise ValueError("its Unigram tokenizer has no unk_id")
    ids = {piece: number for number, (piece, _) in enumerate(spec["vocab"]) if piece}
    scores = (
        round(spec["vocab"][number][1] * _SCORE_GRID) / _SCORE_GRID for number in ids.values()
    )
    model = _sentencepiece(zip(ids, scores, strict=True), definitions.UNIGRAM)
    table = np.array([spec["unk_id"], *ids.values()], np.int32)
    return lambda words: tf.ragged.map_flat_values(tf.gather, table, _encode(model, words))


def _byte_pairs(spec: Mapping[str, Any]) -> Subwords:
    """Builds BPE on SentencePiece, which ranks a merge by its result and not by its pair.

    The two agree once each piece has the rank of the merge that completes it, and the pieces
    that merging never reaches are left out.
    """
    pairs = (pair.split(" ") if isinstance(pair, str) else pair for pair in spec["merges"])
    ranks = {(left, right): rank for rank, (left, right) in enumerate(pairs)}
    vocabulary = spec["vocab"]
    scores = {letter: 0.0 for letter in _BYTE_LETTERS.values() if letter in vocabulary}
    if len(scores) < len(_BYTE_LETTERS) and spec.get("unk_token"):
        raise ValueError("its BPE tokenizer has an unk_token for some bytes: not supported")
    for piece in map("".join, ranks):
        if (rank := _last_merge(piece, ranks)) is not None:
            scores[piece] = -1.0 - rank
    pieces = ((piece.translate(_TO_LATIN_1), score) for piece, score in scores.items())
    model = _sentencepiece(pieces, definitions.BPE)
    table = np.array([-1, *(vocabulary[piece] for piece in scores)], np.int32)
    # Transformers drops the bytes that the vocabulary lacks, and then merges across them.
    lacking = [rf"\x{b:02x}" for b, letter in _BYTE_LETTERS.items() if letter not in vocabulary]

    def split(words: tf.Tensor) -> tf.RaggedTensor:
        words = tf.strings.unicode_transcode(words, "ISO-8859-1", "UTF-8")
        if lacking:
            words = tf.strings.regex_replace(words, f"[{''.join(lacking)}]", "")
        words = tf.strings.regex_replace(words, r"\x00", _BYTE_LETTERS[0])
        return tf.ragged.map_flat_values(tf.gather, table, _encode(model, words))

    return split


def _last_merge(piece: str, ranks: Mapping[tuple[str, str], int]) -> int | None:
    """The rank of the merge that makes one piece of these letters, if any does."""
    parts, rank = list(piece), None
    while len(parts) > 1:
        pairs = enumerate(itertools.pairwise(parts))
        possible = [(ranks[pair], place) for place, pair in pairs if pair in ranks]
        if not possible:
            return None
        rank, place = min(possible)
        parts[place : place + 2] = [parts[place] + parts[place + 1]]
    return rank


def _sentencepiece(pieces: Iterable[tuple[str, float]], kind: int, normalize: bytes = b"") -> bytes:
    """Builds a model that leaves spaces alone. Id 0 is the unknown piece, and `pieces` follow."""
    model = definitions.Model(
        trainer_spec={"model_type": kind},
        normalizer_spec={
            "precompiled_charsmap": normalize or _NO_RULES,
            "add_dummy_prefix": False,
            "remove_extra_whitespaces": False,
            "escape_whitespaces": False,
        },
    )
    model.pieces.add(piece="\uffff unknown", type=definitions.UNKNOWN)
    for piece, score in pieces:
        model.pieces.add(piece=piece, score=score)
    return bytes(model.SerializeToString())


def _encode(model: bytes, text: tf.Tensor, kind: tf.DType = tf.int32) -> tf.RaggedTensor:
    # Made at each use, so that every graph owns its copy. One that was made beforehand would be
    # destroyed by the next `set_random_seed`, which empties TensorFlow's cache of kernels.
    return tensorflow_text.SentencepieceTokenizer(model, out_type=kind).tokenize(text)


_MODELS = {"WordPiece": _word_piece, "Unigram": _unigram, "BPE": _byte_pairs}
