"""Turns a function's or a server's answer into probabilities of being toxic, by their labels."""

import collections
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import jmespath
import numpy as np
import pandas as pd

from rdi_tf.data.annotations import HARMLESS_WORDS, TOXIC_WORDS, toxic_label
from rdi_tf.data.cells import is_number
from rdi_tf.data.table import quoted
from rdi_tf.errors import InputError

NEGATIONS = ("not", "non", "no")
_TOXIC = {*TOXIC_WORDS, "flagged", "inappropriate", "unacceptable", "violation", "violates"}
_HARMLESS = HARMLESS_WORDS - {"not", "other"} | {
    "acceptable", "appropriate", "allowed", "fine", "friendly", "innocuous", "polite", "respectful",
    "neither", "none", "allow", "approved",
}  # fmt: skip
# The fields in which a reply gives a label and its score.
_LABEL_FIELDS = (
    "label", "predictedlabel", "class", "classname", "predictedclass", "category", "prediction",
    "classification", "verdict", "result", "name",
)  # fmt: skip
_SCORE_FIELDS = ("score", "confidence", "probability", "prob", "proba", "p", "value")
_PADDING = {*_SCORE_FIELDS, "scores", "probabilities", "probs", "is", "label", "class"}


def words_of(name: object) -> list[str]:
    """Splits a name into lowercase words: `isToxic` and `IS_TOXIC` both give `is` and `toxic`."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name)).lower())


def _bare(name: object) -> str:
    return "_".join(word for word in words_of(name) if word not in _PADDING)


def side(label: object) -> int | None:
    """Returns 1 for a label that names toxic comments, 0 for harmless ones, and None if unknown."""
    name = _bare(label).replace("_", "")
    if name in _TOXIC or name in _HARMLESS:
        return int(name in _TOXIC)
    for negation in NEGATIONS:
        if name.startswith(negation) and (opposite := side(name[len(negation) :])) is not None:
            return 1 - opposite
    return None


def by_name(name: object, scores: Any) -> Any:
    """Returns the `scores` of the output called `name`, or their complement if it is harmless."""
    return 1 - np.asarray(scores, np.float64) if side(name) == 0 else scores


def _is_word(value: Any) -> bool:
    return isinstance(value, str) and not is_number(value)


def _labelled(record: Any) -> tuple[Any, Any] | None:
    """Returns the label and the score of a pair, or of a mapping that has a field for each."""
    if isinstance(record, tuple | list) and len(record) == 2 and _is_word(record[0]):
        return record[0], record[1]
    if not isinstance(record, Mapping):
        return None
    fields = {"".join(words_of(name)): value for name, value in record.items()}
    fields = {n: v.decode() if isinstance(v, bytes) else v for n, v in fields.items()}
    labels = [fields[name] for name in _LABEL_FIELDS if isinstance(fields.get(name), str)]
    labels += [fields["label"]] if "label" in fields else []
    if "confidence" in fields:  # It is the confidence in a verdict such as {"toxic": false}.
        flags = [(n, v) for n, v in fields.items() if isinstance(v, bool) and side(n) is not None]
        labels += ["toxic" if side(name) == value else "not toxic" for name, value in flags]
    scores = [fields[name] for name in _SCORE_FIELDS if name in fields]
    return (labels[0], scores[0]) if labels and scores else None


def _zero_shot(record: Mapping[Any, Any]) -> dict[Any, Any]:
    """Pairs the lists `labels` and `scores`, as a zero-shot pipeline gives them, if it has both."""
    lists: Any = record.get("labels"), record.get("scores")
    return dict(zip(*lists, strict=True)) if all(isinstance(x, list) for x in lists) else {}


class _Place(NamedTuple):
    """Where a reply holds a value: its field, the mapping with that field, and the list of that."""

    field: str = ""
    record: Any = None
    among: Sequence[Any] = ()


def _places(value: Any, place: _Place) -> Iterator[tuple[int, _Place]]:
    """Yields the `id` and the place of each value in a JSON document."""
    yield id(value), place
    if isinstance(value, dict) and (outputs := _zero_shot(value)):
        pairs = [{"label": label, "score": score} for label, score in outputs.items()]
        yield from _places(pairs, place)
    elif isinstance(value, dict):
        for field, inner in value.items():
            # In {"safe": {"score": 0.9}} the outer field names the number.
            named = field if _bare(field) or _labelled(value) else place.field
            yield from _places(inner, _Place(named, value, place.among))
    elif isinstance(value, list):
        for inner in value:
            pair = _labelled(value) and _Place("", value, place.among)
            yield from _places(inner, pair or _Place(place.field, None, value))


def parse(document: str | bytes) -> Any:
    """Parses JSON so that each number is an object of its own, which `Reader.at` can trace."""
    return json.loads(document, parse_int=float)


class Reader:
    """Reads the answers of one model, which messages call `name`.

    Attributes:
        plain: Whether every number that `at` found stood for itself, whatever a label said.
    """

    def __init__(self, name: str) -> None:
        self._name, self.plain = name, True
        self._winners: dict[int, tuple[str, bool]] = {}

    def __call__(self, answer: Any, rows: int) -> np.ndarray:
        """Returns `[rows]` probabilities of being toxic. docs/http.md lists what `answer` may be.

        Raises:
            InputError: If the answer holds no probabilities, or it is not known whose they are.
        """
        name = self._name
        try:
            scores = np.asarray(self._of_rows(answer), np.float64)
        except InputError:
            raise
        except (TypeError, ValueError) as error:
            raise InputError(f"{name} gave {repr(answer)[:80]}, not numbers.") from error
        if scores.shape not in ((rows,), (rows, 1), (rows, 2)):
            raise InputError(
                f"{name} gave scores of shape {scores.shape} for {rows} comments; one each is "
                "needed."
            )
        if (outside := ~((scores >= 0) & (scores <= 1))).any():
            raise InputError(
                f"{name} gave the score {scores[outside][0]}, which is not a probability. "
                "If it is a logit, apply a sigmoid."
            )
        if scores.shape == (rows, 2) and not np.allclose(scores.sum(axis=1), 1, atol=0.01):
            raise InputError(
                f"{name} gave two scores a comment that do not add up to 1; return one."
            )
        return scores if scores.ndim == 1 else scores[:, -1]

    def at(self, reply: Any, path: str, rows: int, wanted: str = "score") -> np.ndarray:
        """Reads what the JMESPath `path` finds in a `reply` from `parse`, for the label `wanted`.

        A path may pick a number by its position, so the label beside the number is read too.

        Raises:
            LookupError: If there is no number at `path`.
        """
        found = jmespath.search(path, reply)
        found = found if isinstance(found, list) else [found]
        if not found or None in found or any(map(_is_word, found)):
            raise LookupError(path)
        if rows == 1 and all(map(_labelled, found)):
            found = [found]
        places = dict(_places(reply, _Place()))
        lists = collections.Counter(id(places[id(one)].among) for one in found if id(one) in places)

        def named(name: object, value: Any) -> Any:
            self.plain &= side(name) != 0
            return by_name(name, value)

        def read(value: Any) -> Any:
            if isinstance(value, list) and all(isinstance(one, float) for one in value):
                is_whole = len(value) == 1 or (len(value) == 2 and abs(sum(value) - 1) <= 0.01)
                return read(value[-1]) if is_whole else value
            if isinstance(value, dict | list) or id(value) not in places:
                return value
            field, record, among = places[id(value)]
            if (own := _labelled(record)) is None or own[1] is not value:
                # A field may hold a verdict, and all of a reply's `true` values are one object.
                return named(path.rpartition(".")[2] if isinstance(value, bool) else field, value)
            if re.search(rf"['`\"]{re.escape(str(own[0]))}['`\"]", path):
                return named(own[0], value)
            self.plain = False
            # A list that several results came from has a row for each text, and not for each label.
            others = dict(filter(None, map(_labelled, among))) if lists[id(among)] < 2 else {}
            return self._picked(own, others or dict([own]), wanted)

        return self([read(one) for one in found], rows)

    def _picked(self, own: tuple[Any, Any], outputs: dict[Any, Any], wanted: str) -> Any:
        """Reads a text's `outputs`, of which a path picked the one `own` by its position."""
        if named := [score for name, score in outputs.items() if _bare(name) == _bare(wanted)]:
            return named[0]
        if len(outputs) == 1:
            return self._of_winner(*own)
        found = self._of_outputs(outputs)
        if len(outputs) > 2 and found is not own[1] and own[1] != max(outputs.values()):
            raise InputError(
                f"{self._name} is the score of the label {own[0]!r}, which may be elsewhere in "
                f"another reply. Pick it by name, as in [?label=='{own[0]}'].score."
            )
        return found

    def _of_rows(self, answer: Any) -> Any:
        if isinstance(answer, pd.DataFrame) and all(isinstance(c, str) for c in answer.columns):
            answer = dict(answer.items())
        if isinstance(answer, Mapping):
            verdicts = [name for name in answer if "".join(words_of(name)) in _LABEL_FIELDS]
            if not verdicts:
                return self._of_outputs(answer)
            columns = {n: np.asarray(c).tolist() if np.ndim(c) else c for n, c in answer.items()}
            answer = pd.DataFrame(columns).to_dict("records")
        if not isinstance(answer, list | tuple):
            return answer
        return [row if isinstance(row, float) else self._of_row(row) for row in answer]

    def _of_row(self, row: Any) -> Any:
        if own := _labelled(row):
            return self._of_winner(*own)
        if isinstance(row, Mapping):
            return self._of_outputs(_zero_shot(row) or row)
        if isinstance(row, list | tuple) and row and all(map(_labelled, row)):
            outputs = dict(filter(None, map(_labelled, row)))
            return self._of_outputs(outputs) if len(outputs) > 1 else self._of_row(row[0])
        return row

    def _of_outputs(self, outputs: Mapping[Any, Any]) -> Any:
        """Reads `score`, a lone output, or else the toxic one."""
        if "score" in outputs:
            return outputs["score"]
        if len(outputs) == 1:
            return by_name(*next(iter(outputs.items())))
        # In order of their names, since replies are often sorted by score.
        names = sorted(outputs, key=str)
        spelt = ["safe" if side(name) == 0 else _bare(name) for name in names]
        try:
            return outputs[names[toxic_label(spelt, None)]]
        except ValueError:
            cause = "none is called 'score' or 'toxic'"
            raise InputError(f"{self._name} has the outputs {names}, and {cause}.") from None

    def _of_winner(self, label: Any, score: Any) -> Any:
        """Reads a score that comes with one label, which is the model's verdict.

        Beside a harmless verdict, the score is that verdict's, and over a half, or else the toxic
        class's, and under a half. That holds only if there are two classes and all answers agree.
        """
        numbered = {"0": 0, "0_0": 0, "false": 0, "1": 1, "1_0": 1, "true": 1}
        verdict = numbered.get(_bare(label), side(label))
        advice = (
            "Ask for every label, as with top_k=None. If the score is always the toxic label's, "
            "name it so, as in {toxic: score}."
        )
        if verdict is None:
            fault = f"gave only the label {label!r}, which is not known to be toxic or harmless"
            raise InputError(f"{self._name} {fault}. {advice}")
        now = str(label), not verdict and float(score) >= 0.5
        if (first := self._winners.setdefault(verdict, now)) != now:
            labels = quoted(list(dict.fromkeys([first[0], now[0]])))
            fault = (
                f"gave only the winning label, and its scores for {labels} do not fit two classes"
            )
            raise InputError(f"{self._name} {fault}. {advice}")
        return 1 - float(score) if now[1] else score
