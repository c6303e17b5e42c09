"""Measures classifiers that already exist, from their stored scores or by asking them."""

import dataclasses
import shlex
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from rdi_tf._version import __version__
from rdi_tf.data.contrast import read_contrast
from rdi_tf.data.table import Table, key
from rdi_tf.errors import InputError
from rdi_tf.evaluation import evaluation
from rdi_tf.evaluation.catalog import MISSES
from rdi_tf.evaluation.evaluation import Evaluation
from rdi_tf.evaluation.gate import refuse_unread
from rdi_tf.evaluation.measure import measure
from rdi_tf.evaluation.measuring import Period
from rdi_tf.evaluation.metrics import rates_at
from rdi_tf.evaluation.report.gate import FILES
from rdi_tf.evaluation.report.report import NextStep, Report
from rdi_tf.evaluation.report.words import INTENT_CAVEAT
from rdi_tf.evaluation.results import ALL, by_label, changes_table, metrics_table
from rdi_tf.evaluation.review import EFFECTS, POOL
from rdi_tf.evaluation.review_sheets import remove_blank_sheets
from rdi_tf.evaluation.scores import decides
from rdi_tf.evaluation.suites import read_hatecheck
from rdi_tf.jobs.flags import recorded
from rdi_tf.jobs.periods import read_labelled, read_period
from rdi_tf.jobs.resolve import Classifier, resolve_model
from rdi_tf.jobs.settings import AuditSettings
from rdi_tf.scoring.cache import ResumingScorer
from rdi_tf.scoring.http.classifier import ServedModel
from rdi_tf.storage import files, fingerprints, folders
from rdi_tf.storage.documents import read_record
from rdi_tf.storage.folders import write_json

FORMAT_VERSION = 1
_USUAL_THRESHOLD = 0.5
_ON_THRESHOLDS = ("A threshold of", "The threshold of")
_REVERSED = 0.35
_RESUMING = ".writing-scores"  # A killed audit leaves it, and a finished one removes it.
# The error rates at other thresholds, and their changes, for a gate on an assumed threshold.
ASSUMED = ("assumed_metrics", "assumed_changes")
_OTHER_THRESHOLDS = (0.05, 0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 0.8, 0.9, 0.95)
_TABLES = (
    "metrics", "changes", "priorities", "correlations", "swaps", "terms", "errors", "drift",
    "contrast_scores", "changed", *ASSUMED,
)  # fmt: skip
WRITTEN = (*(f"{name}.csv" for name in _TABLES), "tfma", evaluation.SUMMARY, "audit.json")


def audit(
    source: str | None,
    out: str,
    columns: Sequence[str],
    models: Sequence[str],
    settings: AuditSettings,
    earlier: str | None = None,
) -> Evaluation:
    """Audits the score `columns` of `source`, then the `models`. With neither, reads `score`.

    With no `source`, the models are audited on the templates. `earlier` is a file like `source`,
    from a period to look for drift from.
    """
    if source is None:
        _check_without_a_file(columns, models, settings, earlier)
    columns = columns or ([] if models else ["score"])
    with folders.claimed(out, "audit", settings.overwrite) as folder:
        folders.check(folder, settings.overwrite)
        inputs = [source, earlier, settings.terms, settings.contrast, settings.labels_file]
        folders.refuse_inputs_inside(folder, inputs, WRITTEN)
        now, then = (
            None if name is None else read_labelled(name, columns, settings)
            for name in (source, earlier)
        )
        job = Audit(now, [*columns, *models], columns, settings, then)
        folders.create(folder)
        try:
            found = job.measure(out, folder / _RESUMING)
        except InputError:  # The user may now mend the model, so its scores cannot be kept.
            shutil.rmtree(folder / _RESUMING, ignore_errors=True)
            raise
        return job.write(found, folder)


class Audit:
    """One audit. The constructor validates inputs, before any model is loaded.

    Args:
        table: The file's rows. Without them, the templates stand in.
        classifiers: Score columns and MODELs. The first is the baseline.
        columns: Those of them that are columns.
        settings: How to read the rows, and how to measure them.
        earlier: The rows of an earlier period.
        for_gate: Whether to refuse at once what a gate could not judge.

    Attributes:
        assumed: After `measure`, the classifiers whose threshold was not known.
    """

    def __init__(
        self,
        table: Table | None,
        classifiers: Sequence[str],
        columns: Sequence[str],
        settings: AuditSettings,
        earlier: Table | None = None,
        *,
        for_gate: bool = False,
    ) -> None:
        if len({key(c) if c in columns else c for c in classifiers}) < len(classifiers):
            raise InputError("the same classifier is named twice.")
        if settings.threshold and len(settings.threshold) not in (1, len(classifiers)):
            raise InputError(
                f"--threshold has {len(settings.threshold)} values. Give one, or one for each of "
                f"{', '.join(classifiers)}."
            )
        if settings.no_tfma and settings.beam_options and len(columns) == len(classifiers):
            raise InputError("with --no-tfma and no model to run, --beam-options would do nothing.")
        self._columns, self._for_gate = columns, for_gate
        self._asked = [given for given in classifiers if given not in columns]
        for flag, given in (("hatecheck", settings.hatecheck), ("pairs", settings.contrast)):
            if given is not None and not self._asked:
                raise InputError(f"--{flag} needs a model to ask; stored scores cannot take it.")
        self._settings, self._hatecheck, self._contrast = settings, None, None
        if settings.hatecheck is not None:
            self._hatecheck = read_hatecheck(settings.hatecheck, settings.encoding)
        if settings.contrast is not None:
            self._contrast = read_contrast(
                settings.contrast, encoding=settings.encoding, split_column=""
            )
        self._templates = settings.load_templates()
        self._now = self._read(table, settings.recall is not None)
        if for_gate and self._now is not None:
            refuse_unread(self._now.rows.unread)
            if not (self._has_labels or any(self._now.rows.text)):
                self._read(table, True)  # With no text to review, it names the missing labels.
        self._then = self._read(earlier, False)
        if self._now is not None and self._now.rows.labelled.any():
            self._now.rows.check_both_classes()
        self._intent_model = _find_intent_model(settings.intent_model)
        running = settings.batch_size, settings.timeout, settings.beam_options
        found = {given: resolve_model(given, *running) for given in self._asked}
        short = [found[given].name if given in found else given for given in classifiers]
        self._names = short if len(set(short)) == len(short) else list(classifiers)
        self._models: dict[str, Classifier] = {
            name: found[given]
            for name, given in zip(self._names, classifiers, strict=True)
            if given in found
        }
        # Weights can store a threshold. Scores and services are tried at others, by the gate.
        unknown = [n for n, own in self._models.items() if own.weights and own.threshold is None]
        self.assumed: list[str] = []
        if for_gate and unknown and not settings.threshold and settings.recall is None:
            raise InputError(
                f"{unknown[0]} has no stored threshold. Pass --threshold with the one that you "
                "use, or --recall."
            )

    def write(self, found: Evaluation, out: Path) -> Evaluation:
        """Writes what `measure` found, and moves it into `out` once it is whole."""
        settings, tfma = self._settings, not self._settings.no_tfma
        assert isinstance(found.render, Report)
        basis = dataclasses.replace((found.decision or found.render).basis, **self.terms(found))
        labelled = found.scored and found.scored.labelled
        names = ("priorities", "correlations", "swaps") if labelled else ("swaps",)
        with tempfile.TemporaryDirectory(prefix=".writing-", dir=out) as folder:
            draft = Path(folder)
            tables = {name: getattr(found, name) for name in names}
            tables |= evaluation.further_tables(found)
            tables |= dict(zip(ASSUMED, self.at_other_thresholds(found), strict=False))
            found = evaluation.write_evaluation(
                found, draft, tfma=tfma, tables=tables, beam_options=settings.beam_options
            )
            record = {
                "format_version": FORMAT_VERSION,
                "source": self._now and self._now.rows.source,
                "earlier": self._then and self._then.rows.source,
                "rows": len(self._now.rows) if self._now else 0,
                "settings": recorded(settings),
                "thresholds": found.thresholds,
                "basis": basis.record(),
                "tables": list(tables),
                "versions": {"rdi_tf": __version__},
            }
            write_json(record, draft / "audit.json")
            _remove_earlier_audit(out, draft)
            folders.move_in(draft, out)
        if tfma:
            from rdi_tf.evaluation.tfma import point_tensorboard_at

            for results in out.glob("tfma/*"):
                point_tensorboard_at(results)
        return found

    def terms(self, found: Evaluation) -> dict[str, Any]:
        """Returns what a verdict must know of the thresholds, as fields of its `Basis`."""
        notes = [note for note in found.notes if note.startswith(_ON_THRESHOLDS)]
        if self._settings.recall is not None:  # Tied scores can keep a model far from it.
            main = next(iter(by_label(found.metrics).values()))
            missed = main.query(f"metric == '{MISSES}' and identity == intent == '{ALL}'")
            reached = zip(missed["model"], 1 - missed["value"], strict=True)
            notes = [f"Recall reached: {', '.join(f'{n} {x:.1%}' for n, x in reached)}."]
        return {"assumed": self.assumed, "notes": notes}

    def at_other_thresholds(self, found: Evaluation) -> tuple[pd.DataFrame, ...]:
        """Returns the tables `ASSUMED`, or none unless a comparison assumed a threshold."""
        if not self.assumed or len(found.thresholds) < 2 or found.scored is None:
            return ()
        cuts = {
            name: {f"{cut:g}": cut if name in self.assumed else own for cut in _OTHER_THRESHOLDS}
            for name, own in found.thresholds.items()
        }
        measured = {name: rates_at(found.scored, name, own) for name, own in cuts.items()}
        return metrics_table(measured), changes_table(measured)

    @property
    def _has_labels(self) -> bool:
        return self._now is None or bool(self._now.rows.labelled.any())

    def _read(self, table: Table | None, labels_needed: bool) -> Period | None:
        if table is None:
            return None
        return read_period(
            table,
            self._columns,
            self._settings,
            self._templates.intents,
            labels_needed=labels_needed,
            text_needed=bool(self._asked) or self._settings.intent_model is not None,
        )

    def measure(self, out: str, kept: Path | None = None) -> Evaluation:
        """Scores and measures the classifiers.

        `out` is the folder that the advice names. A local model's scores are saved in any folder
        `kept`, so that a stopped audit can resume.
        """
        settings, now, then = self._settings, self._now, self._then
        models: dict[str, Any] = dict(now.scores) if now else {}
        for name, classifier in self._models.items():
            models[name] = scorer = classifier.open()
            if settings.beam_options is None and not scorer.metered:
                # Try every model now, so that a broken one fails before scoring starts.
                scorer(["A short comment."])
            if settings.beam_options is None and classifier.source and kept:
                digest = fingerprints.of_value([name, fingerprints.of_model(classifier.source)])
                models[name] = ResumingScorer(scorer, kept / f"{digest[1:]}.sqlite")
        intent_model = None
        if self._intent_model is not None:
            from rdi_tf.models.loading import load_intent_model

            intent_model = load_intent_model(self._intent_model, self._templates.intents)

        if not settings.no_tfma:
            evaluation.check_beam_options(settings.beam_options, True)
        thresholds, notes = self._thresholds([n for n in models if decides(models[n])])
        if self._for_gate and self.assumed and not self._has_labels:
            raise InputError(
                f"{self.assumed[0]} has no stored threshold, and with no labels the comments to "
                "review depend on it. Pass --threshold with the one that you use."
            )
        notes += [
            f"{name} answered with its version {scorer.version}."
            for name, scorer in models.items()
            if isinstance(scorer, ServedModel) and scorer.version is not None
        ]
        # A flag sets the threshold of each label that the data has. Other outputs keep their own.
        flagged = settings.label_columns if settings.threshold or settings.recall else None
        stored = {
            name: {n: cut for n, cut in own.label_thresholds.items() if n not in (flagged or ())}
            for name, own in self._models.items()
        }
        found = measure(
            {name: models[name] for name in self._names},
            now.rows if now else None,
            thresholds=thresholds,
            label_thresholds=stored,
            recall=settings.recall,
            intent_classifier=intent_model,
            templates=self._templates,
            hatecheck=self._hatecheck,
            contrast=self._contrast,
            earlier=then.rows if then else None,
            earlier_scores=then.scores if then else None,
            intersections=True,
            notes=[*notes, *self._on_what_is_missing()],
            seed=settings.seed,
            progress=True,
        )
        self._refuse_reversed(found)
        source = now.rows.source if now else None
        last = self._models.get(self._names[-1])
        step = next_step(source, out, self._columns, self._asked, self._has_labels, settings, last)
        return evaluation.with_report(found, next_step=step)

    def _refuse_reversed(self, found: Evaluation) -> None:
        """A first model that is clearly worse than chance is giving the wrong class's scores."""
        auc = found.metrics.query("metric == 'auc' and identity == intent == 'all'")
        if len(auc) and auc["high"].iloc[0] < _REVERSED and self._now is not None:
            raise InputError(
                f"the scores of {self._names[0]} look reversed: its AUC is "
                f"{auc['value'].iloc[0]:.3f}. Give the toxic class's score, and check which label "
                "means toxic."
            )

    def _on_what_is_missing(self) -> list[str]:
        if self._now is None:
            return []
        comments, notes = self._now.rows, []
        if not self._has_labels:
            notes.append(
                "No labels were found, so there are flag rates and no error rates. If the file has "
                "labels, name them with --label-column."
            )
        if not any(comments.text):
            notes.append("No text was found, so there are no examples. See --text-column.")
        if self._intent_model is not None:
            notes.append(INTENT_CAVEAT)
        elif not any(comments.intent):
            notes.append(
                "The data gives no intent. To slice by it, pass --intent-model, which for English "
                "may be intent_small."
            )
        return notes

    def _thresholds(self, deciding: Sequence[str]) -> tuple[dict[str, Any], list[str]]:
        if self._settings.recall is not None:
            return {}, []
        if given := self._settings.threshold:
            return {name: given[i % len(given)] for i, name in enumerate(self._names)}, []
        labels = self._now.rows.label_names if self._now else ()
        own: dict[str, Any] = {}
        for name, model in self._models.items():
            if labels and set(labels) <= set(model.label_thresholds):
                by_label = {label: model.label_thresholds[label] for label in labels}
                own[name] = by_label if len(labels) > 1 else by_label[labels[0]]
            elif model.threshold is not None:
                own[name] = model.threshold
        notes = []
        self.assumed = [name for name in self._names if name not in (*own, *deciding)]
        if assumed := self.assumed:
            notes.append(
                f"A threshold of {_USUAL_THRESHOLD} was assumed for {', '.join(assumed)}. Pass "
                "--threshold with the one that you use"
                f"{', or --recall to compare at equal recall' if self._has_labels else ''}."
            )
        return dict.fromkeys(assumed, _USUAL_THRESHOLD) | own, notes


def _check_without_a_file(
    columns: Sequence[str], models: Sequence[str], settings: AuditSettings, earlier: str | None
) -> None:
    usual = AuditSettings(encoding=settings.encoding).reading
    given = {name: value != usual[name] for name, value in settings.reading.items()}
    given |= {"score_column": bool(columns), "earlier": earlier is not None}
    given |= {"intent_model": settings.intent_model is not None}
    if name := next((name for name in given if given[name]), None):
        # FILE is swallowed if it follows a flag that takes several values.
        raise InputError(f"--{name.replace('_', '-')} needs a FILE, given before the flags.")
    if not models:
        raise InputError("give a FILE of comments, or a --model to audit on the templates.")


def _remove_earlier_audit(out: Path, draft: Path) -> None:
    """Removes what would pass for part of this one, and any draft that a killed one left."""
    evaluation.remove_tfma_output(out)
    if record := read_record(out / "audit.json"):
        if (out / POOL).exists():
            remove_blank_sheets(out)
        tables = record.get("tables", ("priorities", "correlations"))
        names = [f"{table}.csv" for table in _TABLES if table in tables]
        for name in [*names, *FILES, POOL, EFFECTS]:
            (out / name).unlink(missing_ok=True)
    for left in out.glob(".writing-*"):
        if left.name != draft.name:
            shutil.rmtree(left, ignore_errors=True)


def _find_intent_model(given: str | None) -> Path | None:
    if given is None:
        return None
    given = files.local(given)
    path = Path(given, "intent.keras") if Path(given).is_dir() else Path(given)
    if not path.is_file():
        raise InputError(f"{path}: no such file. --intent-model takes a run's intent.keras.")
    return path


def next_step(
    source: str | None,
    out: str,
    columns: Sequence[str],
    models: Sequence[str],
    labelled: bool,
    settings: AuditSettings,
    last: Classifier | None,
) -> NextStep:
    """Advises on the `last` model. An address is never repeated, since it may hold a key."""
    own = {"templates": settings.templates, "language": settings.language, "terms": settings.terms}
    words = [part for name, value in own.items() if value for part in (f"--{name}", value)]
    if labelled and source is not None and len(columns) + len(models) > 1:
        why = "Check the change against your limits, here or in CI:"
        return NextStep(why, _command("gate", out))
    if not models:
        file = "FILE" if source is None or "://" in source else source
        return NextStep(
            "Stored scores cannot show whether a name alone moves the model, or be fixed. To test "
            "the model itself, give its folder, address or function as MODEL:",
            _command(
                "audit", file, "--model", "MODEL", *words, "--out", f"{out.rstrip('/')}-model"
            ),
        )
    threshold = ["--threshold", f"{settings.threshold[-1]:g}"] if settings.threshold else []
    if last is not None and last.weights is not None:
        threshold = threshold or (["--threshold", "T"] if last.threshold is None else [])
        return NextStep(
            "This model can be fixed, with no labels. Give its traffic as TRAFFIC.csv:",
            _command("debias", models[-1], "TRAFFIC.csv", *threshold, *words, "--out", "fixed"),
        )
    return NextStep(
        "This kind of model cannot be trained from here. Add --base if you have its Keras or "
        "Hugging Face weights; otherwise this trains a replacement on your labelled comments:",
        _command("run", "--train", "TRAIN.csv", *words, "--out", "fixed"),
    )


def _command(*words: str) -> str:
    return shlex.join(["rdi-tf", *words])
