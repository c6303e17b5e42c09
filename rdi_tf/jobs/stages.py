"""Fills a run's draft by calling `train`, `debias`, `evaluate` and the export, each only once."""

import dataclasses
import functools
import importlib.metadata
import shutil
import sys
from pathlib import Path
from typing import Any

import keras
import numpy as np
import pandas as pd
import scipy.special
import tensorflow as tf

from rdi_tf._version import __version__
from rdi_tf.data.write import write_table
from rdi_tf.defaults import CHUNK_ROWS
from rdi_tf.evaluation.choice import Choice
from rdi_tf.evaluation.measure import Evaluation, label_thresholds, measure
from rdi_tf.evaluation.report.words import INTENT_CAVEAT
from rdi_tf.export.saved_model import export_saved_model
from rdi_tf.jobs import flags
from rdi_tf.jobs.gate import gate_folder
from rdi_tf.jobs.run_folder import FIRST_WINDOW, STRONGEST, Run
from rdi_tf.jobs.tasks import Task, Toxicity
from rdi_tf.models.classifier import TextClassifier
from rdi_tf.models.imported import ImportedClassifier
from rdi_tf.models.loading import load_model
from rdi_tf.models.logits import labels_of
from rdi_tf.models.scorer import Scorer
from rdi_tf.storage.documents import add_thresholds
from rdi_tf.storage.files import HUB
from rdi_tf.storage.folders import staged
from rdi_tf.training.anchoring import BaseLogits
from rdi_tf.training.checkpoint import Checkpoint
from rdi_tf.training.cluster import Cluster
from rdi_tf.training.devices import chosen_precision, training_devices
from rdi_tf.training.fitting import objective
from rdi_tf.training.guard import dial
from rdi_tf.training.recipes import known

_PACKAGES = ("tensorflow-text", "keras", "keras-hub", "tensorflow-model-analysis")
_RECORDED = (
    "thresholds", "label_thresholds", "precision", "intent_accuracy", "losses", "guard", "device",
)  # fmt: skip


def fill(run: Run, task: Task, cluster: Cluster, start: keras.Model | None = None) -> None:
    """Trains whichever of `intent.keras`, `base.keras` and `model.keras` the draft lacks."""
    settings = task.settings
    first = functools.cache(lambda: start or task.starting_model(settings))
    devices = training_devices(cluster.strategy)
    print(f"Training on: {devices.name}.", *filter(None, [devices.warning]), file=sys.stderr)
    if "precision" not in run.facts:  # A resumed stage keeps the precision that it began with.
        # Workers must all train alike, whatever each one's hardware has.
        asked = settings.without_auto() if settings.strategy == "multi-worker" else settings
        run.note(precision=chosen_precision(asked.precision, first()))
    run.note(device=devices.name)

    def runtime(stage: str) -> dict[str, Any]:
        seconds = settings.checkpoint_seconds if cluster.is_chief else None
        saved = Checkpoint(run.state / f"{stage}.npz", seconds)
        where = {"precision": run.facts["precision"], "strategy": cluster.strategy}
        return where | {"checkpoint": saved, "progress": True}

    def intent(path: Path) -> None:
        model = task.intent_model(first(), progress=True)
        if task.templates.has_reserved:
            run.facts["intent_accuracy"] = model.reserved_accuracy(
                task.templates, seed=settings.seed
            )
        model.save(path)

    def base(path: Path) -> None:
        if settings.base is None:
            losses = task.train_base(first(), settings, task.splits.train, **runtime("base"))
            run.facts["losses"]["base"] = losses
        first().save(path)

    def fix(path: Path) -> None:
        model = _load(run, "base.keras")
        scores = _set_thresholds(run, task, "base", model)
        intent_model = _load(run, "intent.keras") if task.lacks_intent else None
        options = runtime("method") | {"base_scores": scores, "intent_classifier": intent_model}
        fixed = task.fix(model, settings, task.splits.train, guard=cluster.is_chief, **options)
        if settings.recipe.trains:
            run.facts["losses"][settings.method] = fixed.losses
            _set_thresholds(run, task, settings.method, fixed.model, fixed.scores)
        weights = pd.DataFrame(columns=["identity", "intent", "label", "weight"])
        weights = weights if fixed.weights is None else fixed.weights.reset_index()
        write_table(weights, run.draft / "weights.csv")
        if fixed.choice:
            run.facts["guard"] = {"budget": fixed.choice.budget}
            write_table(fixed.choice.curve, run.draft / "trade_off.csv")
            for name, kept in ((STRONGEST, fixed.strongest), ("rejected.keras", fixed.rejected)):
                if kept is not None:
                    with staged(run.draft / name) as unfinished:
                        kept.save(unfinished)
        fixed.model.save(path)

    # The intent model comes first: it is short, and may need a download that could fail.
    if task.lacks_intent:
        run.cached("intent.keras", intent)
    run.cached("base.keras", base)
    (run.state / "base.npz").unlink(missing_ok=True)
    run.cached("model.keras", fix)


def fill_from(run: Run, earlier: Run, share: float) -> None:
    """Fills the draft with a finished run's models, and keeps `share` of its fix."""
    for name in ("base.keras", STRONGEST, "intent.keras", "trade_off.csv", "weights.csv"):
        if (earlier.folder / name).is_file():
            shutil.copyfile(earlier.folder / name, run.draft / name)
    record = earlier.record
    run.note(**{name: record[name] for name in (*_RECORDED, "seconds")})
    run.facts["guard"] = {"budget": record["guard"]["budget"], "dial": share}
    for cuts in ("thresholds", "label_thresholds"):
        run.facts[cuts].pop(record["method"]["name"], None)
    model = dial(_load(run, "base.keras"), _load(run, STRONGEST), share)
    run.cached("model.keras", model.save)


def conclude(run: Run, task: Task, inputs: dict[str, Any], synthetic: bool) -> None:
    """Evaluates both models, exports the last if it passes the gate, and seals the draft."""
    settings, facts = task.settings, run.facts
    name = settings.method if settings.recipe.trains else "base"
    models = {"base": _load(run, "base.keras")}
    if name != "base":
        models[name] = _load(run, "model.keras")
    if name not in facts["thresholds"]:
        _set_thresholds(run, task, name, models[name])
    options: dict[str, Any] = {}
    if task.lacks_intent:
        options["intent_classifier"] = _load(run, "intent.keras")
    if facts["guard"]:
        curve = pd.read_csv(run.draft / "trade_off.csv")
        choice = Choice(facts["guard"]["budget"], curve, facts["guard"].get("dial"))
        facts["guard"] |= {"met": choice.met, "summary": choice.summary}
        options["choice"] = choice
    evaluation = task.evaluate(
        models,
        run.draft,
        thresholds=facts["thresholds"] | facts["label_thresholds"],
        notes=_notes_on_the_run(task, facts["intent_accuracy"], labels_of(models[name])),
        synthetic=synthetic,
        seed=settings.seed,
        tfma=not settings.no_tfma,
        beam_options=settings.beam_options,
        progress=True,
        **options,
    )
    for file, own in (("base.keras", "base"), ("model.keras", name)):
        with staged(run.draft / file) as copy:
            shutil.copyfile(run.draft / file, copy)
            add_thresholds(copy, facts["thresholds"][own], facts["label_thresholds"].get(own, {}))
    _measure_first_window(run, task, models, evaluation)
    status = 0
    if name != "base" and isinstance(task, Toxicity):
        status = gate_folder(run.draft, task.settings.config, options.get("choice")).status
    shutil.rmtree(run.draft / "serving", ignore_errors=True)
    if not status:  # A server takes the newest version that it finds, so only a pass gets one.
        export_saved_model(
            models[name],
            run.draft / "serving",
            threshold=facts["thresholds"][name],
            text_feature=getattr(settings, "text_column", None),
            evaluation=evaluation,
            name=name,
            training=_notes_on_the_training(task, options.get("choice")),
        )
    run.note()
    run.seal(
        {
            "status": status,
            "settings": flags.recorded(settings),
            "inputs": inputs,
            "method": {"name": settings.method, **objective(settings.recipe).get_config()},
            "synthetic": synthetic,
            "rows": {name: len(part) for name, part in task.splits.parts.items()},
            **{name: facts[name] for name in _RECORDED},
            "seconds": round(facts["seconds"]),
            "versions": {"rdi_tf": __version__, "tensorflow": tf.__version__}  # Of either build.
            | {name: importlib.metadata.version(name) for name in _PACKAGES},
        }
    )


def _measure_first_window(
    run: Run, task: Task, models: dict[str, Any], evaluation: Evaluation
) -> None:
    """Measures the last model as Transformers would serve it, if that cuts any test comment."""
    (*_, name), test, rows = models, known(task.splits.test), evaluation.scored
    model = models[name]
    if rows is None or type(model) not in (TextClassifier, ImportedClassifier) or model.truncate:
        return
    chunks = (list(test.text[at : at + CHUNK_ROWS]) for at in range(0, len(test), CHUNK_ROWS))
    lengths = [model.tokenizer.tokenize(tf.constant(chunk)).row_lengths() for chunk in chunks]
    if (long := np.concatenate(lengths) > model.max_length - 2).any():
        scores = rows.scores[name].copy()
        scores[long] = scipy.special.expit(BaseLogits(model)(list(test.text[long]))[:, 0])
        test = dataclasses.replace(test, intent=rows.intent, other_labels=None, label_names=())
        cut = {name: evaluation.thresholds[name]}
        found = measure({name: scores}, test, thresholds=cut, templates=task.templates)
        write_table(found.metrics, run.draft / FIRST_WINDOW)


def _set_thresholds(
    run: Run, task: Task, name: str, model: keras.Model, scores: np.ndarray | None = None
) -> np.ndarray:
    """Notes a model's thresholds, and returns the validation scores that they were chosen on."""
    validation = task.splits.validation
    if scores is None:
        scores = Scorer(model).label_scores(validation.text, progress=f"Validating {name}")
    run.facts["thresholds"][name] = task.threshold(scores[:, 0])
    if cuts := label_thresholds(scores, validation, task.recall):
        run.facts["label_thresholds"][name] = cuts
    return scores


def _load(run: Run, name: str) -> Any:
    return load_model(run.draft / name, compile=False)


def _notes_on_the_run(
    task: Task, intent_accuracy: float | None, outputs: tuple[str, ...]
) -> list[str]:
    """Caveats for the reader of the figures. `outputs` are the labels of the model."""
    settings, recipe, notes = task.settings, task.settings.recipe, []
    if recipe.trains:
        most = "" if recipe.budget is None else "up to "
        trained = f"base after {most}{recipe.steps} more steps"
        if recipe.passes > 1:
            trained += f", repeated {recipe.passes} times"
        if recipe.from_start:
            trained = "a model trained from the same start as base, and for as long"
        if recipe.ensemble:
            trained = f"the mean of base and {trained}"
        notes.append(f"{settings.method} is {trained}.")
    if recipe.objectives and recipe.replay and not recipe.from_start:
        notes.append(
            "Those steps also replay real rows, which alone can raise accuracy. "
            "--method control shows by how much."
        )
    if task.lacks_intent:
        notes.append(INTENT_CAVEAT)
        if intent_accuracy is not None:
            notes.append(
                f"On unseen template sentences it is right {intent_accuracy:.1%} of the time."
            )
    return [*notes, *_on_labels(task, outputs), *task.splits.overlaps(), *settings.unused]


def _on_labels(task: Task, outputs: tuple[str, ...]) -> list[str]:
    validation, notes = task.splits.validation, []
    names = validation.label_names
    if lacking := outputs[max(len(names), 1) :]:
        notes.append(
            f"The main label is {outputs[0]}. The data has no column for {', '.join(lacking)}, so "
            "those scores were held near the base's, and are not measured."
        )
    if absent := [name for name in names if not validation.for_label(name).positive.any()]:
        notes.append(f"No validation comment is {' or '.join(absent)}, so that threshold is 0.5.")
    return notes


def _notes_on_the_training(task: Task, choice: Choice | None) -> list[str]:
    """Where the exported model comes from."""
    settings = task.settings
    start = settings.base or settings.encoder
    fixed = choice is None or choice.met
    name = start if start.startswith(HUB) else Path(start).name
    said = [f"Started from {name}, whose own training data is not described here."]
    if fixed:
        said.append(f"Trained with the method {settings.method} on {task.training_summary}.")
    elif not settings.base:
        said.append(f"Trained with no fix on {task.splits.train.summary}.")
    if choice:
        said.append(choice.summary)
    return said
