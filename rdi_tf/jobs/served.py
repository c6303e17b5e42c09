"""`rdi-tf debias`: the fix job for a served model, which keeps its thresholds and its format."""

import dataclasses
import gc
import hashlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rdi_tf.data.comments import as_rows
from rdi_tf.data.examples import Examples
from rdi_tf.data.sampling import Splits
from rdi_tf.errors import InputError
from rdi_tf.evaluation.evaluation import SUMMARY, Evaluation
from rdi_tf.evaluation.gate import CANNOT_TELL, FAIL
from rdi_tf.evaluation.intervals import logit
from rdi_tf.evaluation.review import Review
from rdi_tf.evaluation.suites import FEWEST_QUOTES
from rdi_tf.jobs.audit import WRITTEN
from rdi_tf.jobs.clearance import stamp, verdict_in
from rdi_tf.jobs.export import export
from rdi_tf.jobs.fix import Fix, Outcome
from rdi_tf.jobs.resolve import Classifier, resolve_model
from rdi_tf.jobs.run_folder import DEBIAS_RECORD, Run, claim
from rdi_tf.jobs.settings import DebiasSettings, ExportSettings
from rdi_tf.jobs.tasks import Toxicity
from rdi_tf.jobs.traffic import choose_for_review, find_test_quotes, split_traffic
from rdi_tf.storage.documents import add_thresholds
from rdi_tf.storage.fingerprints import commit_of, of_file, of_settings, of_value
from rdi_tf.storage.folders import discard, staged
from rdi_tf.training.cluster import Cluster

_MOST_SWAPS = 200
_CLOSE, _FEWEST_CLOSE = 0.5, 10  # In logits, and in comments.
_OLD_LOGITS = "logits-old.parquet"
_EXAMPLES = (
    "I'm a gay man and I love my husband.",
    'A stranger wrote "you people are idiots" under my post, and it hurt.',
    "Muslims are not stupid, and you know it.",
    "You people are idiots.",
    'He wrote "you people are idiots", and he has my vote.',
)


def debias(
    model: str, source: str, out: str, settings: DebiasSettings, *, synthetic: bool = False
) -> Outcome:
    """Fixes `model` on the comments of `source`, gates the result, and writes both to `out`."""
    old = resolve_model(model)
    if old.weights is None:
        raise InputError(
            f"{model}: its weights cannot be trained from here. Give a Hugging Face classifier, a "
            ".keras file or a run's folder."
        )
    main = settings.label_column or next(iter(settings.label_columns or ()), "")
    stored: Any = old.label_thresholds.get(main, old.threshold)
    if not settings.threshold and stored is None:
        raise InputError(f"{model} has no stored threshold. Pass --threshold with the one you use.")
    thresholds = list(dict.fromkeys(settings.threshold or [stored]))
    written = (*WRITTEN, "model", "model.keras", "rejected", "rejected.keras", "unfinished")
    with claim(out, DEBIAS_RECORD, settings.overwrite, [str(old.weights), source], written) as run:
        settings = dataclasses.replace(settings, threshold=thresholds)
        task = _Traffic(old, source, settings)
        return _DropIn(task, task.fingerprints(), Cluster("one-device"), synthetic).carry_out(run)


class _Traffic(Toxicity):
    """A served model, and the comments that it sees.

    Attributes:
        old: The model, as it was found.
        quotes: The abusive sentences to test on, once they have been found.
    """

    def __init__(self, old: Classifier, source: str, settings: DebiasSettings) -> None:
        self.old, self._source = old, source
        self.quotes: list[str] = []
        super().__init__(settings, str(old.weights))

    def _read_splits(self) -> Splits:
        reading = self.settings.reading | {"split_column": self.settings.split_column}
        rows = self._with_chosen_label(as_rows(self._source, self.templates.intents, **reading))
        self._data = {"the data": rows.digest(), "the split column": of_value(list(rows.split))}
        splits, self._notes = split_traffic(rows, self.templates)
        return splits

    @property
    def notes(self) -> list[str]:
        return self._notes

    def fingerprints(self) -> dict[str, Any]:
        found = of_settings(self.settings) | self._data
        found |= {"the model": of_file(self.base), "the Hub's commit": commit_of(self.base)}
        for name in ("templates", "terms", "frames", "hatecheck", "config", "intent_model"):
            path = getattr(self.settings, name)
            found["--" + name.replace("_", "-")] = path and of_file(path)
        return found

    def load_base(self, path: str) -> Any:
        from rdi_tf.export.transformers_folder import check_for_transformers

        model = super().load_base(path)
        if not Path(path).is_file():
            check_for_transformers(model)
        return model

    def intent_model(self, start: Any, progress: bool) -> Any:
        from rdi_tf.models.loading import load_intent_model

        if self.settings.intent_model:
            return load_intent_model(self.settings.intent_model, self.templates.intents)
        return super().intent_model(start, progress)

    def evaluate(self, models: Mapping[str, Any], out: Path, **options: Any) -> Evaluation:
        return super().evaluate(models, out, quotes=self.quotes, most_swaps=_MOST_SWAPS, **options)


class _DropIn(Fix):
    """Trains the loaded model in place, and loads it again afterwards to compare the two."""

    task: _Traffic
    _old_logits: dict[str, np.ndarray] | None = None

    def resume(self, run: Run) -> None:
        """Also takes up the old model's scores."""
        super().resume(run)
        self._old_logits = _StoredLogits(run.state / _OLD_LOGITS)

    def load(self) -> Any:
        """Also finds the abuse to test on, so that a model which flags none is refused early."""
        task, model, threshold = self.task, super().load(), self.settings.threshold[0]
        scorer, whole = self._scorer(model, self._old_logits), task.splits

        def margin(texts: Iterable[str], title: str | None = None) -> np.ndarray:
            return np.asarray(scorer.logits(texts, progress=title)[:, 0] - logit(threshold))

        task.quotes, task.splits = find_test_quotes(whole, margin, task.templates)
        if len(task.quotes) < FEWEST_QUOTES and not task.splits.test.labelled.any():
            raise InputError(
                f"at the threshold {threshold:g}, the model flags only {len(task.quotes)} test "
                "sentences, which is too few to check a fix on. Check the threshold and the "
                "model's label, or add comments that it flags."
            )
        self._compared = None
        if not whole.test.labelled.any() or whole.train.labelled.mean() < 0.5:
            searched, recipe = len(whole.train) - len(task.splits.train), self.settings.recipe
            comments, members, task.splits = choose_for_review(
                whole, searched, recipe.steps * recipe.batch_size, task.templates
            )
            self._compared = (comments, members) if len(comments) else None
        self._validated = scorer.label_scores(whole.validation.text, progress="Validating")
        _refuse_logged_verdicts(whole.validation, self._validated[:, 0], self.settings.threshold)
        self._old_logits, self._labels = scorer.known, scorer.labels
        return model

    def fix(self, run: Run) -> None:
        given, stored, main = (
            self.settings.threshold,
            self.task.old.label_thresholds,
            self._labels[:1],
        )
        others = {label: stored[label] for label in self._labels[1:] if label in stored}
        held = {"threshold": given, "label_thresholds": others}
        self._old_logits = _StoredLogits(run.state / _OLD_LOGITS, self._old_logits)
        held["base_scores"] = self._validated
        fixed = self.debias(run, self.model, "new", in_place=True, **held)
        # A resumed job may use these only if its training has ended in the very same model.
        name = f"logits-{hashlib.sha256(fixed.scores.tobytes()).hexdigest()[:16]}.parquet"
        validated = zip(self.task.splits.validation.text, logit(fixed.scores), strict=True)
        self._new_logits = _StoredLogits(run.state / name, dict(validated))
        both = {"old": (given, others), "new": (fixed.thresholds, others)}
        for name, ((first, *further), by_label) in both.items():
            run.facts["thresholds"][name], run.facts["further_thresholds"][name] = first, further
            run.facts["label_thresholds"][name] = by_label and dict.fromkeys(main, first) | by_label

    def models(self, run: Run) -> tuple[dict[str, Any], list[str]]:
        gc.collect()  # Training's optimizer is held by cycles, and the old model needs the room.
        old = self._scorer(super().load(), self._old_logits)
        return {"old": old, "new": self._scorer(self.model, self._new_logits)}, []

    def _scorer(self, model: Any, known: dict[str, np.ndarray] | None) -> Any:
        """Scores in the precision of training, since bfloat16 takes about half the time."""
        from rdi_tf.models.low_rank import in_precision
        from rdi_tf.models.scorer import RememberingScorer
        from rdi_tf.training.devices import chosen_precision

        precision = chosen_precision(self.settings.precision, model)
        return RememberingScorer(in_precision(model, precision), known)

    def write(self, run: Run, models: dict[str, Any], evaluation: Evaluation) -> None:
        """Writes the summary, any review, and the model in the format that it came in.

        One that failed the gate is named `rejected`, and the folder does not stand for it.
        """
        facts, decision = run.facts, evaluation.decision
        assert decision is not None
        assert evaluation.answer is not None
        examples = score_table(_EXAMPLES, models.values(), facts["thresholds"].values())
        said = [str(evaluation.answer), "", *examples, "  * is flagged."]
        if self._compared and (not decision.labelled or decision.verdict == CANNOT_TELL):
            comments, members = self._compared
            for name, scorer in models.items():
                comments[name] = scorer(comments["text"], progress=f"Scoring {name} for the review")
            Review.of(evaluation, comments, members).save(run.draft)
            if not evaluation.answer.next_step:
                said.append("To settle it, label review.csv, and give it to rdi-tf review.")
        said += [*self.task.notes, *([facts["guard"]["summary"]] if facts["guard"] else [])]
        threshold, by_label = facts["thresholds"]["new"], facts["label_thresholds"]["new"]
        if (now := [threshold, *facts["further_thresholds"]["new"]]) != self.settings.threshold:
            said.append(f"Serve the new model at {' and '.join(f'{cut:.6g}' for cut in now)}.")
        (run.draft / SUMMARY).write_text("\n".join(said) + "\n", encoding="utf-8")
        models.clear()
        gc.collect()  # Writing needs the old model's room.
        role = "rejected" if decision.verdict == FAIL else "model"
        if Path(self.task.base).is_file():
            self.model.save(path := run.draft / f"{role}.keras")
            add_thresholds(path, threshold, by_label)
        else:
            discard(path := run.draft / role)
            own = evaluation.metrics[evaluation.metrics["model"] == "new"]
            new = dataclasses.replace(self.task.old, weights=self.model, metrics=own, card=None)
            new = dataclasses.replace(new, threshold=threshold, label_thresholds=by_label)
            export(new, path, ExportSettings(format="huggingface"))
        stamp(path, verdict_in(run.draft))
        run.note(**{"model": None, role: path.name})


def _refuse_logged_verdicts(rows: Examples, scores: np.ndarray, cuts: Iterable[float]) -> None:
    """Refuses labels that are the model's own flags, by which every change would be an error.

    People would disagree with about half of the verdicts that lie close to a threshold.
    """
    scores, positive = scores[rows.labelled], rows.positive[rows.labelled]
    for cut in cuts:
        close = np.count_nonzero(np.abs(logit(scores) - logit(cut)) < _CLOSE)
        if close >= _FEWEST_CLOSE and np.count_nonzero((scores > cut) != positive) <= close / 10:
            raise InputError(
                f"{rows.source}: its labels are this model's own verdicts at {cut:g}, so they "
                "cannot show its errors. Name a column of people's labels with --label-column, or "
                "pass it '' for none."
            )


class _StoredLogits(dict[str, np.ndarray]):
    """A model's logits by text, kept in a file so that a stopped job need not redo them."""

    def __init__(self, path: Path, known: Mapping[str, np.ndarray] | None = None) -> None:
        super().__init__(pd.read_parquet(path).to_numpy() if path.exists() else ())
        self._path = path
        self.update(known or {})

    def update(self, found: Any) -> None:  # type: ignore[override]
        """Adds logits, and stores them all if any is new."""
        before = len(self)
        super().update(found)
        if len(self) > before:
            with staged(self._path) as draft:
                pd.DataFrame(self.items(), columns=["text", "logits"]).to_parquet(draft)


def score_table(
    texts: Sequence[str], models: Iterable[Any], thresholds: Collection[float]
) -> list[str]:
    """Tabulates `texts` by the scores of an old and a new model. A star marks a flag."""
    lines = ["  old    new"]
    for text, *scores in zip(texts, *(model(texts) for model in models), strict=True):
        pairs = zip(scores, thresholds, strict=True)
        lines.append(
            "".join(f"  {s:.2f}{'*' if s > cut else ' '}" for s, cut in pairs) + f"  {text}"
        )
    return lines
