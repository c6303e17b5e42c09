"""What a study of each task tests its models with, and how it shows the results."""

import re
from typing import Any

import numpy as np
import pandas as pd

from rdi_tf.data.comments import read_comments
from rdi_tf.evaluation.catalog import COREFERENCE, TOXICITY
from rdi_tf.evaluation.intervals import exact_auc
from rdi_tf.evaluation.report.words import INTENT_CAVEAT
from rdi_tf.evaluation.scores import Scores
from rdi_tf.evaluation.slices import ALL, SLICE
from rdi_tf.evaluation.suites import read_hatecheck, read_madlibs
from rdi_tf.evaluation.text_evaluator import TextEvaluator
from rdi_tf.jobs.run_settings import CorefSettings, Settings
from rdi_tf.jobs.study.config import Config
from rdi_tf.jobs.study.figures import FIGURES
from rdi_tf.jobs.study.inputs import TaskParts
from rdi_tf.jobs.study.probe import PROBE
from rdi_tf.jobs.study.results import Layout, StudyTests, as_table
from rdi_tf.jobs.tasks import Coreference, Task, Toxicity
from rdi_tf.storage.fingerprints import of_value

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
        self._evaluator = TextEvaluator(
            test, templates, settings.seed, bootstrap=False, most_swaps=sample.get("swaps")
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
