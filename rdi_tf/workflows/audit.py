"""Measures classifiers that already exist, from their stored scores or by asking them."""

import dataclasses
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rdi_tf._version import __version__
from rdi_tf.counterfactuals.templates import load_templates
from rdi_tf.data.columns import label_role, text_role
from rdi_tf.data.comments import columns_read
from rdi_tf.data.read import read_table
from rdi_tf.data.scored import read_scored
from rdi_tf.data.table import Table
from rdi_tf.data.write import write_table
from rdi_tf.errors import InputError
from rdi_tf.storage import files, output_folder
from rdi_tf.storage.atomic import write_json
from rdi_tf.workflows.audit_settings import AuditSettings
from rdi_tf.workflows.classifiers import Classifier, find_classifier

if TYPE_CHECKING:
    from rdi_tf.evaluation.evaluation import Evaluation

FORMAT_VERSION = 1
_USUAL_THRESHOLD = 0.5


def audit(
    source: str, out: str, columns: Sequence[str], models: Sequence[str], settings: AuditSettings
) -> "Evaluation":
    """Audits the score `columns` of `source`, then the `models`. With neither, reads `score`."""
    columns = columns or ([] if models else ["score"])
    with output_folder.claimed(out, "audit") as folder:
        output_folder.check(folder, settings.overwrite)
        job = Audit(
            read_labelled(source, columns, settings), [*columns, *models], columns, settings
        )
        return job.write(folder)


def read_labelled(source: str, columns: Sequence[str], settings: AuditSettings) -> Table:
    """Finds the header by the label, which is the one column that every audit needs."""
    text, label = text_role(settings.text_column), label_role(settings.label_column)
    named = [*columns, settings.label_column, settings.intent_column]
    keep = columns_read(named, settings.identity_columns)
    return read_table(source, text, settings.encoding, header=label, keep=keep)


class Audit:
    """Making one checks all that can be checked in a moment.

    Args:
        table: The labelled rows.
        classifiers: Score columns and MODELs. The first is the baseline.
        columns: Those of them that are columns.
        settings: The rest.
    """

    def __init__(
        self,
        table: Table,
        classifiers: Sequence[str],
        columns: Sequence[str],
        settings: AuditSettings,
    ) -> None:
        if len(set(classifiers)) < len(classifiers):
            raise InputError("the same classifier is named twice.")
        if settings.threshold and len(settings.threshold) not in (1, len(classifiers)):
            raise InputError(
                f"--threshold has {len(settings.threshold)} values. Give one, or one for each of "
                f"{', '.join(classifiers)}."
            )
        if settings.no_tfma and settings.beam_options and len(columns) == len(classifiers):
            raise InputError("with --no-tfma and no model to run, --beam-options would do nothing.")
        self._hatecheck = None
        if settings.hatecheck is not None:
            from rdi_tf.evaluation.suites import read_hatecheck

            if len(columns) == len(classifiers):
                raise InputError("--hatecheck needs a model to ask; stored scores cannot take it.")
            self._hatecheck = read_hatecheck(settings.hatecheck, settings.encoding)
        self._settings, self._templates = settings, load_templates(settings.templates)
        self._comments, self._stored = read_scored(
            table,
            columns,
            text_column=settings.text_column,
            label_column=settings.label_column,
            identity_columns=settings.identity_columns,
            intent_column=settings.intent_column,
            split_column="",
            intents=self._templates.intents,
        )
        self._comments.check_both_classes()
        asks = len(columns) < len(classifiers) or settings.intent_model is not None
        if (asks or self._comments.identities.columns.empty) and not any(self._comments.text):
            text_role(settings.text_column).require(list(table.frame.columns), table.source)
            raise InputError(f"{table.source}: the text is empty in every row.")
        self._intent_model = _find_intent_model(settings.intent_model)
        found = {
            given: find_classifier(
                given, settings.batch_size, settings.timeout, settings.beam_options
            )
            for given in classifiers
            if given not in columns
        }
        short = [found[given].name if given in found else given for given in classifiers]
        self._names = short if len(set(short)) == len(short) else list(classifiers)
        self._models: dict[str, Classifier] = {
            name: found[given]
            for name, given in zip(self._names, classifiers, strict=True)
            if given in found
        }

    def write(self, out: Path) -> "Evaluation":
        """Measures, and moves the results into `out` once they are whole."""
        from rdi_tf.evaluation.writing import remove_tfma_output

        output_folder.create(out)
        with tempfile.TemporaryDirectory(prefix=".writing-", dir=out) as folder:
            draft = Path(folder)
            evaluation = self._evaluate(draft)
            for name in ("priorities", "correlations", "swaps"):
                write_table(getattr(evaluation, name), draft / f"{name}.csv")
            record = {
                "format_version": FORMAT_VERSION,
                "source": self._comments.source,
                "rows": len(self._comments),
                "settings": dataclasses.asdict(self._settings),
                "thresholds": evaluation.thresholds,
                "versions": {"rdi_tf": __version__},
            }
            write_json(record, draft / "audit.json")
            remove_tfma_output(out)
            output_folder.move_in(draft, out)
        if not self._settings.no_tfma:
            from rdi_tf.tfma.tensorboard import point_tensorboard_at

            for results in out.glob("tfma/*"):
                point_tensorboard_at(results)
        return evaluation

    def _evaluate(self, out: Path) -> "Evaluation":
        models: dict[str, Any] = dict(self._stored)
        for name, classifier in self._models.items():
            models[name] = classifier.open()
            if self._settings.beam_options is None:
                models[name](["A short comment."])  # Or the last could fail after the first's hour.
        intent_model = None
        if self._intent_model is not None:
            from rdi_tf.models.loading import load_intent_model

            intent_model = load_intent_model(self._intent_model, self._templates.intents)

        from rdi_tf.evaluation.evaluate import evaluate

        thresholds, notes = self._thresholds()
        if not any(self._comments.text):
            notes.append("No text was found, so there are no examples. See --text-column.")
        if intent_model is not None:
            notes.append(
                "Where the data gives no intent, it comes from a model trained on templates, so "
                "read the intent slices as rough."
            )
        elif not any(self._comments.intent):
            notes.append("The data gives no intent. To slice by it, pass --intent-model.")
        tfma = not self._settings.no_tfma
        return evaluate(
            {name: models[name] for name in self._names},
            self._comments,
            out,
            thresholds=thresholds,
            recall=self._settings.recall,
            intent_classifier=intent_model,
            templates=self._templates,
            hatecheck=self._hatecheck,
            intersections=True,
            tfma=tfma,
            beam_options=self._settings.beam_options if tfma else None,
            notes=notes,
            seed=self._settings.seed,
            progress=True,
        )

    def _thresholds(self) -> tuple[dict[str, float], list[str]]:
        if self._settings.recall is not None:
            return {}, []
        if given := self._settings.threshold:
            return {name: given[i % len(given)] for i, name in enumerate(self._names)}, []
        own = {n: c.threshold for n, c in self._models.items() if c.threshold is not None}
        notes = []
        if assumed := [name for name in self._names if name not in own]:
            notes.append(
                f"A threshold of {_USUAL_THRESHOLD} was assumed for {', '.join(assumed)}. Pass "
                "--threshold with the one that you use, or --recall to compare at equal recall."
            )
        return dict.fromkeys(assumed, _USUAL_THRESHOLD) | own, notes


def _find_intent_model(given: str | None) -> Path | None:
    if given is None:
        return None
    given = files.local(given)
    path = Path(given, "intent.keras") if Path(given).is_dir() else Path(given)
    if not path.is_file():
        raise InputError(f"{path}: no such file. --intent-model takes a run's intent.keras.")
    return path
