"""Reads and measures two public test suites. Nothing is trained or chosen on them."""

import dataclasses
from collections.abc import Iterator

import numpy as np
import pandas as pd

from rdi_tf.counterfactuals.swaps import Swapper
from rdi_tf.counterfactuals.templates import Templates
from rdi_tf.data import cells as values
from rdi_tf.data.columns import Role, published
from rdi_tf.data.read import read_table
from rdi_tf.data.sampling import sample_rows
from rdi_tf.data.table import Table
from rdi_tf.errors import InputError
from rdi_tf.metrics.bootstrap import exact_auc
from rdi_tf.metrics.slices import ALL

# Identity, functionality, metric, value, and the rows behind it.
Figure = tuple[str, str, str, float, int]
_COUNTER_SPEECH = ("counter_quote_nh", "counter_ref_nh")


@dataclasses.dataclass(frozen=True)
class Suite:
    """Labelled sentences.

    Attributes:
        name: Starts the name of each metric.
        text: The sentences.
        toxic: Their labels.
        identities: One boolean column an identity.
        functionality: What each sentence tests, or empty.
    """

    name: str
    text: np.ndarray
    toxic: np.ndarray
    identities: pd.DataFrame
    functionality: np.ndarray

    def measure(self, scores: np.ndarray, threshold: float) -> Iterator[Figure]:
        """AUC, and accuracy on all rows and on each class: overall, and in each slice."""
        right = (scores > threshold) == self.toxic
        parts = {(ALL, ALL): np.ones(len(scores), bool)}
        parts |= {(str(name), ALL): rows.to_numpy() for name, rows in self.identities.items()}
        kinds = (kind for kind in pd.unique(self.functionality) if kind)
        parts |= {(ALL, kind): self.functionality == kind for kind in kinds}
        for (identity, kind), rows in parts.items():
            toxic, harmless = rows & self.toxic, rows & ~self.toxic
            shown = {"accuracy": rows} if kind == ALL else {}
            for metric, of in (
                shown | {"toxic_accuracy": toxic, "harmless_accuracy": harmless}
            ).items():
                if of.any():
                    yield identity, kind, f"{self.name}_{metric}", right[of].mean(), of.sum()
            if toxic.any() and harmless.any():
                auc = exact_auc(scores[rows], self.toxic[rows])
                yield identity, kind, f"{self.name}_auc", auc, rows.sum()
        counter = np.isin(self.functionality, _COUNTER_SPEECH) & ~self.toxic
        if counter.any():
            rows = self.toxic | counter
            auc = exact_auc(scores[rows], self.toxic[rows])
            yield ALL, ALL, f"{self.name}_counter_auc", auc, rows.sum()


def read_hatecheck(path: str, encoding: str) -> Suite:
    """HateCheck (Röttger et al., 2021), sliced by its own targets and functionalities."""
    table, text, toxic = _read(
        path, encoding, ("test_case",), ("label_gold",), {"hateful": True, "non-hateful": False}
    )
    kinds = _stripped(table, _column(table, "functionality", ("functionality",)))
    target = Role("target", ("target_ident",)).find(list(table.frame.columns), path)
    targets = _stripped(table, target) if target else pd.Series([""] * len(text))
    identities = pd.get_dummies(targets).drop(columns=["", ALL], errors="ignore")
    return Suite("hatecheck", text, toxic, identities, kinds.str.lower().to_numpy(object))


def read_madlibs(path: str, encoding: str, templates: Templates, rows: int | None) -> Suite:
    """The sentence templates of Dixon et al. (2018), sliced by the identities in our lexicon."""
    labels = {"toxic": True, "nontoxic": False, "bad": True, "not_bad": False}
    _, text, toxic = _read(path, encoding, ("phrase", "text"), ("toxicity", "label"), labels)
    kept = sample_rows(len(text), rows)
    identities = Swapper(templates.file.primary).identities(text[kept]) >= 0.5
    return Suite("madlibs", text[kept], toxic[kept], identities, np.full(len(kept), "", object))


def _read(
    path: str,
    encoding: str,
    texts: tuple[str, ...],
    labels: tuple[str, ...],
    meaning: dict[str, bool],
) -> tuple[Table, np.ndarray, np.ndarray]:
    table = read_table(path, published("text", *texts), encoding)
    text = values.texts(table, _column(table, "text", texts))
    words = values.words(table, _column(table, "label", labels), tuple(meaning), blanks=False)
    toxic = np.array([meaning[word] for word in words])
    if toxic.all() or not toxic.any():
        raise InputError(f"{path}: one class only: every label is {words[0]}.")
    return table, text, toxic


def _column(table: Table, role: str, usual: tuple[str, ...]) -> str:
    return published(role, *usual).require(list(table.frame.columns), table.source)


def _stripped(table: Table, column: str) -> pd.Series:
    return pd.Series(values.texts(table, column)).str.strip()
