"""`rdi-tf debias`: the fix job for a served model, which keeps its thresholds and its format."""

import dataclasses
import gc
import hashlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from rdi_tf.data.comments import as_rows
from rdi_tf.data.examples import CUT, Examples
from rdi_tf.data.sampling import Splits
from rdi_tf.errors import InputError
from rdi_tf.evaluation.evaluation import SUMMARY, Evaluation
from rdi_tf.evaluation.gate import CANNOT_TELL, FAIL
from rdi_tf.evaluation.intervals import logit
from rdi_tf.evaluation.measure import measure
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
from rdi_tf.jobs.traffic import choose_for_review, find_test_quotes, most_searched, split_traffic
from rdi_tf.scoring.scorer import BatchScorer
from rdi_tf.storage.documents import add_thresholds
from rdi_tf.storage.fingerprints import commit_of, of_file, of_model, of_settings, of_value
from rdi_tf.storage.folders import discard
from rdi_tf.training.cluster import Cluster

_MOST_SWAPS = 200
_CLOSE, _FEWEST_CLOSE = 0.5, 10  # In logits, and in comments.
_OLD_SCORES = "old"
_MOST_QUOTES = 1000  # No search for abuse finds more.
_TEST_ROUNDS = 4  # The tests, the worst disguises, the examples and the review.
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
    if old.weights is None and not settings.student:
        raise InputError(
            f"{model}: its weights cannot be trained from here. To teach the fix to a small model "
            f"from its scores, pass --student {settings.small_encoder}. Or give a Hugging Face "
            "classifier, a .keras file or a run's folder."
        )
    main = settings.label_column or next(iter(settings.label_columns or ()), "")
    stored: Any = old.label_thresholds.get(main, old.threshold)
    if not settings.threshold and stored is None:
        raise InputError(f"{model} has no stored threshold. Pass --threshold with the one you use.")
    thresholds = list(dict.fromkeys(settings.threshold or [stored]))
    written = (*WRITTEN, "model", "model.keras", "rejected", "rejected.keras", "unfinished")
    base = str(old.weights or old.source or model)
    with claim(
        out, DEBIAS_RECORD, settings.overwrite, [base, source, settings.student], written
    ) as run:
        settings = dataclasses.replace(settings, threshold=thresholds)
        task, job = _Traffic(old, base, source, settings), _Student if settings.student else _DropIn
        return job(task, task.fingerprints(), Cluster("one-device"), synthetic).carry_out(run)


class _Traffic(Toxicity):
    """A served model, and the comments that it sees.

    Attributes:
        old: The model, as it was found.
        quotes: The abusive sentences to test on, once they have been found.
    """

    def __init__(self, old: Classifier, base: str, source: str, settings: DebiasSettings) -> None:
        self.old, self._source = old, source
        self.quotes: list[str] = []
        super().__init__(settings, base)

    def _read_splits(self) -> Splits:
        reading = self.settings.reading | {"split_column": self.settings.split_column}
        rows = self._with_chosen_label(as_rows(self._source, self.templates.intents, **reading))
        self._data = {"the data": rows.digest(), "the split column": of_value(list(rows.split))}
        splits, self._notes = split_traffic(rows, self.templates)
        return splits

    @property
    def notes(self) -> list[str]:
        taught = (
            f"The new model is a student: {self.settings.student}, trained on the old model's "
            "scores with the fix. A change may come from the fix, or from what the student could "
            "not learn. It was tested on this traffic alone."
        )
        return [*self._notes, *([taught] if self.settings.student else [])]

    @property
    def gives_folder(self) -> bool:
        """Whether the new model is written as a Transformers folder, as the old one came."""
        return self.old.weights is not None and not Path(self.base).is_file()

    def fingerprints(self) -> dict[str, Any]:
        found = of_settings(self.settings) | self._data
        if self.old.source is None:  # A service. Its description's limits may change.
            model = of_value(getattr(self.old.open(), "identity", self.base))
        else:
            model = of_file(self.base) + ("" if self.old.weights else self.old.name)
        student = of_model(self.settings.student) if self.settings.student else ""
        found |= {"the model": model + student, "the Hub's commit": commit_of(self.base)}
        for name in ("templates", "terms", "frames", "hatecheck", "config", "intent_model"):
            path = getattr(self.settings, name)
            found["--" + name.replace("_", "-")] = path and of_file(path)
        return found

    def load_base(self, path: str) -> Any:
        from rdi_tf.export.transformers_folder import check_for_transformers

        model = super().load_base(path)
        if self.gives_folder and not self.settings.student:
            check_for_transformers(model)
        return model

    def intent_model(self, start: Any, progress: bool) -> Any:
        from rdi_tf.models.loading import load_intent_model

        if self.settings.intent_model:
            return load_intent_model(self.settings.intent_model, self.templates.intents)
        return super().intent_model(start, progress)

    def evaluate(self, models: Mapping[str, Any], out: Path, **options: Any) -> Evaluation:
        return super().evaluate(models, out, quotes=self.quotes, most_swaps=_MOST_SWAPS, **options)

    def most_tested(self) -> int:
        """Counts the texts that `evaluate` can put to a model, by measuring a stand-in."""
        asked, rng = set[str](), np.random.default_rng(0)

        def count(texts: list[str]) -> np.ndarray:
            asked.update(texts)
            return rng.random(len(texts))

        measure(
            {"old": count},
            self.splits.test,
            thresholds={"old": CUT},
            templates=self.templates,
            hatecheck=self._hatecheck,
            quotes=[f"This is sentence {number}." for number in range(_MOST_QUOTES)],
            most_swaps=_MOST_SWAPS,
            seed=self.settings.seed,
        )
        return len(asked)


class _Served(Fix):
    """Makes a new model that keeps the thresholds of a served one, and compares the two."""

    task: _Traffic

    def _examine(self, old: BatchScorer) -> None:
        """Finds the abuse to test on and the comments to review, and scores the validation rows."""
        task, whole, cut = self.task, self.task.splits, logit(self.settings.threshold[0])

        def margin(texts: Iterable[str], title: str | None = None) -> np.ndarray:
            return np.asarray(logit(old(texts, progress=title)) - cut)

        task.quotes, task.splits = find_test_quotes(whole, margin, task.templates)
        self._compared = None
        if not whole.test.labelled.any() or whole.train.labelled.mean() < 0.5:
            searched, recipe = len(whole.train) - len(task.splits.train), self.settings.recipe
            comments, members, task.splits = choose_for_review(
                whole, searched, recipe.steps * recipe.batch_size, task.templates
            )
            self._compared = (comments, members) if len(comments) else None
        self._validated = old.label_scores(whole.validation.text, progress="Validating")
        self._labels = old.labels

    def _check_findings(self) -> None:
        """Refuses a model that flags next to nothing, and labels that are its own verdicts."""
        task, thresholds = self.task, self.settings.threshold
        if len(task.quotes) < FEWEST_QUOTES and not task.splits.test.labelled.any():
            raise InputError(
                f"at the threshold {thresholds[0]:g}, the model flags only {len(task.quotes)} test "
                "sentences, which is too few to check a fix on. Check the threshold and the "
                "model's label, or add comments that it flags."
            )
        _refuse_logged_verdicts(task.splits.validation, self._validated[:, 0], [*thresholds, CUT])

    def _fix(self, run: Run, old: Any, **options: Any) -> None:
        """Trains `self.model` in place, and notes the thresholds of both models."""
        from rdi_tf.models.scorer import StoredScores

        given, stored = self.settings.threshold, self.task.old.label_thresholds
        others = {label: stored[label] for label in self._labels[1:] if label in stored}
        options |= {"threshold": given, "label_thresholds": others, "base_scores": self._validated}
        fixed = self.debias(run, old, "new", in_place=True, **options)
        # A resumed job may use these only if its training has ended in the very same model.
        name = f"new-{hashlib.sha256(fixed.scores.tobytes()).hexdigest()[:16]}"
        validated = zip(self.task.splits.validation.text, logit(fixed.scores), strict=True)
        self._new_logits = StoredScores(run.state / name, dict(validated))
        for name, (first, *further) in {"old": given, "new": fixed.thresholds}.items():
            run.facts["thresholds"][name], run.facts["further_thresholds"][name] = first, further
            run.facts["label_thresholds"][name] = others and {self._labels[0]: first} | others

    def _scorer(self, model: Any, known: dict[str, np.ndarray] | None) -> BatchScorer:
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
        if not self.task.gives_folder:
            self.model.save(path := run.draft / f"{role}.keras")
            add_thresholds(path, threshold, by_label)
        else:
            discard(path := run.draft / role)
            own = evaluation.metrics[evaluation.metrics["model"] == "new"]
            new = dataclasses.replace(self.task.old, weights=self.model, metrics=own, card=None)
            new = dataclasses.replace(new, threshold=threshold, label_thresholds=by_label)
            if self.settings.student:  # The old model's tokenizer, config and licence are not its.
                new = dataclasses.replace(new, source=None)
            export(new, path, ExportSettings(format="huggingface"))
        stamp(path, verdict_in(run.draft))
        run.note(**{"model": None, role: path.name})


class _DropIn(_Served):
    """Trains the loaded model in place, and loads it again afterwards to compare the two."""

    _old_logits: dict[str, np.ndarray] | None = None

    def resume(self, run: Run) -> None:
        """Also takes up the old model's scores."""
        from rdi_tf.models.scorer import StoredScores

        super().resume(run)
        self._old_logits = StoredScores(run.state / _OLD_SCORES)

    def load(self) -> Any:
        """Also examines the model, so that one which cannot be fixed is refused early."""
        model = super().load()
        if self._old_logits is None:
            self._old_logits = {}
        self._examine(self._scorer(model, self._old_logits))
        self._check_findings()
        return model

    def fix(self, run: Run) -> None:
        from rdi_tf.models.scorer import StoredScores

        self._old_logits = StoredScores(run.state / _OLD_SCORES, self._old_logits)
        self._fix(run, self.model)

    def models(self, run: Run) -> tuple[dict[str, Any], list[str]]:
        gc.collect()  # Training's optimizer is held by cycles, and the old model needs the room.
        old = self._scorer(super().load(), self._old_logits)
        return {"old": old, "new": self._scorer(self.model, self._new_logits)}, []


class _Student(_Served):
    """Trains a new model on the scores of the served one, which is only asked."""

    def load(self) -> Any:
        """Returns the student. Of the old model it asks no score, and says how many it may."""
        from rdi_tf.training.fitting import check_model
        from rdi_tf.training.student import Teacher, most_asked, new_student

        task, settings, splits = self.task, self.settings, self.task.splits
        old = task.old.open() if task.old.weights is None else task.load_base(task.base)
        self._teacher = Teacher(old, splits.train, settings.precision)
        student = new_student(settings.student, self._teacher, in_place=True)
        check_model(student, settings.recipe, settings.precision)
        if task.old.weights is None:
            rows, cuts = len(splits.train) + len(splits.validation), len(settings.threshold)
            training = most_asked(student, rows, settings.recipe, task.templates, cuts)
            testing = task.most_tested() + len(_EXAMPLES), _TEST_ROUNDS
            self._teacher.announce(*map(int, np.sum([most_searched(splits), training, testing], 0)))
        return student

    def train(self, run: Run) -> None:
        """First examines the old model, now that there is a draft to keep its scores in."""
        self._teacher.store_in(run.state / _OLD_SCORES)
        self._examine(self._teacher)
        try:
            self._check_findings()
        except InputError:
            discard(run.draft)  # Or it would refuse the corrected command.
            raise
        super().train(run)

    def fix(self, run: Run) -> None:
        self._fix(run, self._teacher, student=self.model)

    def models(self, run: Run) -> tuple[dict[str, Any], list[str]]:
        return {"old": self._teacher, "new": self._scorer(self.model, self._new_logits)}, []


def _refuse_logged_verdicts(rows: Examples, scores: np.ndarray, cuts: Iterable[float]) -> None:
    """Refuses labels that are the model's own flags, by which every change would be an error.

    People would disagree with about half of the verdicts that lie close to a threshold. A model
    that gives nothing but verdicts has none close, and they would disagree with many of its flags.
    """
    scores, positive = scores[rows.labelled], rows.positive[rows.labelled]
    for cut in cuts:
        close = np.count_nonzero(np.abs(logit(scores) - logit(cut)) < _CLOSE)
        close = int(scores.sum()) if np.isin(scores, (0, 1)).all() else close
        if close >= _FEWEST_CLOSE and np.count_nonzero((scores > cut) != positive) <= close / 10:
            raise InputError(
                f"{rows.source}: its labels are this model's own verdicts at {cut:g}, so they "
                "cannot show its errors. Name a column of people's labels with --label-column, or "
                "pass it '' for none."
            )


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
