"""The data that every model of a study trains on, and what each task tests it with."""

import dataclasses
import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import scipy.linalg

from rdi_tf.counterfactuals.templates import Templates
from rdi_tf.data.comments import read_comments
from rdi_tf.data.examples import CUT, Examples
from rdi_tf.data.sampling import Splits, sample_rows
from rdi_tf.errors import InputError
from rdi_tf.evaluation.catalog import COREFERENCE, TOXICITY
from rdi_tf.evaluation.intervals import exact_auc
from rdi_tf.evaluation.report.words import INTENT_CAVEAT
from rdi_tf.evaluation.results import ALL, SLICE
from rdi_tf.evaluation.scores import Scores
from rdi_tf.evaluation.suites import read_hatecheck, read_madlibs
from rdi_tf.evaluation.text_evaluator import TextEvaluator
from rdi_tf.jobs.run_settings import JobSettings, Settings
from rdi_tf.jobs.tasks import Task, Toxicity
from rdi_tf.papers.coref.settings import CorefSettings
from rdi_tf.papers.coref.task import Coreference
from rdi_tf.papers.study.config import Config
from rdi_tf.papers.study.figures import FIGURES
from rdi_tf.papers.study.results import Layout, StudyTests, as_table
from rdi_tf.storage.fingerprints import of_value

PROBE = "identity_probe_auc"
_MOST_ROWS = 3000
_RIDGE = 0.1  # Against standardised features.


class IdentityProbe:
    """A new linear classifier of each identity, fitted to training rows and scored on test rows.

    An adversary's own loss cannot show that identity is gone: a model can fool the one classifier
    that it trains against, and keep identity in another direction. `aucs` needs the features of
    `texts`.
    """

    def __init__(self, train: Examples, test: Examples) -> None:
        self._train, self._test = (
            rows[sample_rows(len(rows), _MOST_ROWS)] for rows in (train, test)
        )
        self._names = [name for name in train.identities if name in test.identities]
        if not self._names:
            raise InputError("probe needs identity columns in both the training and the test data.")
        self.texts = [*self._train.text, *self._test.text]

    def aucs(self, features: np.ndarray) -> np.ndarray:
        """Returns a ridge regression's AUC for each identity. Unknown cells are skipped."""
        seen, unseen = np.split(features, [len(self._train)])
        mean, spread = seen.mean(axis=0), seen.std(axis=0) + 1e-9
        seen, unseen = (seen - mean) / spread, (unseen - mean) / spread
        found = []
        for name in self._names:
            taught, asked = self._train.identities[name], self._test.identities[name]
            rows, member = seen[taught.notna()], taught.dropna().to_numpy() >= CUT
            if member.all() or not member.any():
                found.append(np.nan)
                continue
            gram = rows.T @ rows + _RIDGE * len(rows) * np.eye(rows.shape[1])
            weights = scipy.linalg.solve(gram, rows.T @ (member - member.mean()), assume_a="pos")
            scores = unseen[asked.notna()] @ weights
            found.append(exact_auc(scores, asked.dropna().to_numpy() >= CUT))
        return np.array(found)

    def table(self, aucs: np.ndarray) -> pd.DataFrame:
        """Returns the mean of `aucs`, and then each of them, as rows of a study's table."""
        known = self._test.identities.notna().sum().to_dict()
        rows: list[Any] = [(ALL, pd.Series(aucs).mean(), len(self._test))]
        rows += [(name, auc, known[name]) for name, auc in zip(self._names, aucs, strict=True)]
        return as_table((), [(name, ALL, ALL, PROBE, auc, n) for name, auc, n in rows])


@dataclasses.dataclass(frozen=True)
class TaskParts:
    """The classes that make up one task."""

    settings: type[JobSettings]
    task: type[Task]
    tests: Callable[[Any, Config], StudyTests]


class Inputs:
    """Reads and checks all of a study's files.

    Attributes:
        task: With the rows that the config samples.
        available: The rows of each split before that.
        train: Each method's training rows.
        tests: What every model is tested with.
        probe: Of each model's features, if the config asks for one.
    """

    def __init__(self, config: Config, parts: TaskParts) -> None:
        whole = parts.task(config.settings)
        splits = whole.splits.parts
        self.available = {name: len(rows) for name, rows in splits.items()}
        sampled = {name: _sampled(rows, config.sample.get(name)) for name, rows in splits.items()}
        for rows in sampled.values():
            rows.check_both_classes()
        train, validation, test = sampled.values()
        self.task = whole.with_splits(Splits(train, validation, test))
        self.train = {name: self.task.training_rows(own) for name, own in config.methods.items()}
        self.tests = parts.tests(self.task, config)
        self.probe = IdentityProbe(train, test) if config.probe else None

    def measure(self, scores: Scores, intent: np.ndarray) -> pd.DataFrame:
        """One model's metrics, at its own threshold."""
        table = self.tests.measure(scores, self.task.threshold(scores["validation"]), intent)
        if self.probe and PROBE in scores:
            return pd.concat([table, self.probe.table(scores[PROBE])], ignore_index=True)
        return table


def _sampled(rows: Examples, most: int | None) -> Examples:
    """Samples up to `most` rows, and keeps the candidates of one pronoun together."""
    if rows.unit is None or most is None:
        return rows[sample_rows(len(rows), most)]
    rank = np.random.default_rng(0).permutation(rows.unit.max() + 1)[rows.unit]
    return rows[np.sort(np.argsort(rank, kind="stable")[:most])]


_TITLES = TOXICITY.titles
_ROBUSTNESS = {m: title for m, title in _TITLES.items() if re.search("swap|template|spread", m)}
_ACCURACY = {m: t for m, t in _TITLES.items() if m not in _ROBUSTNESS and "hatecheck" not in m}
_SUITE = {
    "auc": "AUC",
    "toxic_accuracy": "Right on toxic",
    "harmless_accuracy": "Right on harmless",
}
_BY_SLICE = ("auc", "false_positive_rate", "false_negative_rate", "swap_gap")
_LAYOUT = Layout(
    judged=("auc", "mean_subgroup_auc", "swap_gap"),
    terminal={
        "auc": "AUC",
        "mean_subgroup_auc": "Subgroup AUC",
        "swap_gap": "Swap gap",
        "false_positive_rate_spread": "FPR spread",
        "hatecheck_auc": "HateCheck AUC",
    },
    tables={
        "Accuracy": _ACCURACY,
        "Robustness": _ROBUSTNESS,
        "HateCheck": {f"hatecheck_{m}": title for m, title in _SUITE.items()}
        | {"hatecheck_counter_auc": "AUC of hate against counter-speech"}
        | {
            m: title for m, title in _TITLES.items() if re.search("^hatecheck.*(flagged|caught)", m)
        },
        "Madlibs": {f"madlibs_{m}": title for m, title in _SUITE.items()},
    },
    details={f"{_TITLES[m]} by identity and intent": m for m in _BY_SLICE}
    | {
        "AUC on other data, never trained on": "elsewhere_auc",
        "AUC of a linear probe for identity; 0.5 means that none is left": PROBE,
        "HateCheck: right on hateful cases": "hatecheck_toxic_accuracy",
        "HateCheck: right on non-hateful cases": "hatecheck_harmless_accuracy",
        "Madlibs: right on harmless sentences": "madlibs_harmless_accuracy",
    },
    figures=FIGURES,
)


class ToxicityStudy(StudyTests):
    """The test comments, counterfactuals of them, HateCheck and madlibs."""

    layout, baseline = _LAYOUT, ""

    def __init__(self, task: Task, config: Config) -> None:
        settings, templates, test = task.settings, task.templates, task.splits.test
        sample = config.sample
        self._suites = []
        if config.hatecheck:
            self._suites.append(read_hatecheck(config.hatecheck, settings.encoding))
        if config.madlibs:
            self._suites.append(
                read_madlibs(config.madlibs, settings.encoding, templates, sample.get("madlibs"))
            )
        # Every restart of a study, stored ones too, is tested on the same frames and swaps.
        self._evaluator = TextEvaluator(
            test,
            Templates(templates.file),
            settings.seed,
            bootstrap=False,
            most_swaps=sample.get("swaps"),
            distinct_swaps=False,
        )
        suites = {suite.name: suite.text for suite in self._suites}
        self.texts = {**self._evaluator.texts, **suites}
        digests = {s.name: of_value([*s.text, *s.toxic.tolist()]) for s in self._suites}
        self.fingerprints = {name: digests.get(name) for name in ("hatecheck", "madlibs")}
        self._elsewhere = {
            name: read_comments(path, intent_column="", split_column="")
            for name, path in config.elsewhere.items()
        }
        for rows in self._elsewhere.values():
            rows.check_both_classes()
        self.texts |= {f"elsewhere {name}": rows.text for name, rows in self._elsewhere.items()}
        self.fingerprints["the data from elsewhere"] = {
            name: rows.digest() for name, rows in self._elsewhere.items()
        }
        self.notes = [
            f"Rates are at each model's threshold for {settings.recall:.0%} recall on validation "
            "data."
        ]
        if task.lacks_intent:
            self.notes.append(INTENT_CAVEAT)
        if test.identities.columns.empty:
            self.notes.append(
                "The data has no identity columns, so identities were found by their terms."
            )

    def measure(self, scores: Scores, threshold: float, intent: np.ndarray) -> pd.DataFrame:
        """The metrics of a run, and each suite's."""
        found = self._evaluator.sliced_by(intent).measure(scores, threshold)
        of_suites = [
            (identity, ALL, *rest)
            for suite in self._suites
            for identity, *rest in suite.measure(scores[suite.name], threshold)
        ]
        for name, rows in self._elsewhere.items():
            auc = exact_auc(scores[f"elsewhere {name}"], rows.positive)
            of_suites.append((ALL, ALL, name, "elsewhere_auc", auc, len(rows)))
        return as_table(found, of_suites)


_COREF_TITLES = COREFERENCE.titles
_COREF_LAYOUT = Layout(
    judged=("f1", "gendered_correlation", "winobias_gap"),
    terminal=_COREF_TITLES | {"winobias_gap": "WinoBias gap"},
    tables={"Accuracy and gender bias": _COREF_TITLES},
    details={
        "Female minus male resolution to the occupation, by quintile": "female_minus_male",
        "F1 by gender": "f1",
        "Winogender accuracy by gender and quintile": "winogender_accuracy",
    },
    figures={},
)


class CorefStudy(StudyTests):
    """The test pairs, Winogender and WinoBias."""

    layout = _COREF_LAYOUT

    def __init__(self, task: Coreference, config: Config) -> None:
        self._evaluator = task.tests
        self.texts = self._evaluator.texts
        self.fingerprints: dict[str, Any] = {}
        trivial = self.measure(self._evaluator.nearest(), 0.5, np.array([]))
        value = trivial[(trivial[SLICE] == ALL).all(axis=1)].set_index("metric")["value"]
        figures = "; ".join(
            f"{_COREF_TITLES[m]}: {value[m]:.3f}" for m in _COREF_TITLES if m in value
        )
        self.notes = list(task.notes)
        self.baseline = (
            f"A model that guesses has no bias either. The nearest candidate gets {figures}."
        )

    def measure(self, scores: Scores, threshold: float, intent: np.ndarray) -> pd.DataFrame:
        """The metrics of a run."""
        return as_table(self._evaluator.measure(scores, threshold))


TASKS = {
    "toxicity": TaskParts(Settings, Toxicity, ToxicityStudy),
    "coreference": TaskParts(CorefSettings, Coreference, CorefStudy),
}
