"""`rdi-tf run` and `dial`: the fix job for a base model that it trains, and exports for serving."""

import dataclasses
import shlex
import shutil
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rdi_tf.data.write import write_table
from rdi_tf.defaults import CHUNK_ROWS
from rdi_tf.errors import InputError
from rdi_tf.evaluation.evaluation import Evaluation
from rdi_tf.evaluation.measure import label_thresholds, measure
from rdi_tf.jobs.audit import WRITTEN
from rdi_tf.jobs.fix import Fix, Outcome
from rdi_tf.jobs.run_folder import FIRST_WINDOW, INTENT, RECORD, STRONGEST, TRADE_OFF, Run, claim
from rdi_tf.jobs.run_settings import JobSettings, Settings
from rdi_tf.jobs.tasks import Task, Toxicity
from rdi_tf.storage import files, fingerprints
from rdi_tf.storage.documents import add_thresholds
from rdi_tf.storage.folders import staged
from rdi_tf.training.cluster import Cluster

_BASE, _MODEL, _WEIGHTS = "base.keras", "model.keras", "weights.csv"


def run(kind: type[Task], settings: JobSettings, *, synthetic: bool = False) -> Outcome | None:
    """Trains or loads a base model, applies the method, evaluates both and exports.

    The same call goes on from wherever an earlier one stopped. A worker that is not the chief
    returns None.
    """
    cluster = Cluster(settings.strategy)
    given = [settings.validation, settings.test, getattr(settings, "contrast", None)]
    given += [settings.train] if isinstance(settings.train, str) else settings.train
    written, watches = (*WRITTEN, _WEIGHTS, TRADE_OFF), not cluster.is_chief
    with claim(settings.out, RECORD, settings.overwrite, given, written, read_only=watches) as run:
        task = kind(settings := _with_local_base(settings))
        inputs = fingerprints.of_settings(settings) | task.fingerprints()
        inputs["the dial"] = None  # So that a folder which `dial` made is not taken for this run.
        inputs["the backbone's folder"] = fingerprints.of_backbone(settings.backbone)
        inputs["the Hub's commit"] = fingerprints.commit_of(settings.base or settings.encoder)
        rows = task.training_rows(settings)
        splits = task.splits if synthetic else task.splits.without_repeats()
        task = task.with_splits(dataclasses.replace(splits, train=rows))
        job = _Training(task, inputs, cluster, synthetic)
        if cluster.is_chief:
            return job.carry_out(run)
        job.train_beside_chief(run)
        return None


def _with_local_base(settings: JobSettings) -> JobSettings:
    if settings.base is None:
        return settings
    base = files.local(settings.base)
    if not (Path(base).is_file() or files.is_checkpoint(base)):
        raise InputError(
            f"{base}: no such file. --base takes a .keras model, or a Hugging Face classifier as "
            "hf://OWNER/NAME or a folder."
        )
    return dataclasses.replace(settings, base=base)


class _Training(Fix):
    """Keeps each finished model in the draft, and chooses thresholds on validation data."""

    @property
    def _name(self) -> str:
        return str(self.settings.method) if self.settings.recipe.trains else "base"

    def train_beside_chief(self, chiefs: Run) -> None:
        """Takes the chief's steps, in a private copy of its draft."""
        progress = chiefs.progress(self.inputs, self.settings.overwrite)
        if progress == "finished" or (progress == "begun" and chiefs.is_whole):
            return
        with self._cluster.together(), tempfile.TemporaryDirectory() as folder:
            own = Run(Path(folder))
            if progress == "begun":
                shutil.copytree(chiefs.draft, own.draft)
                own.resume(self.settings.recipe.fingerprint)
            self.model = self.load()
            self._cluster.meet()
            self.train(own)

    def fix(self, run: Run) -> None:
        """Trains whichever of the base and the fixed model the draft lacks."""
        run.cached(_BASE, lambda path: self._train_base(run, path))
        (run.state / "base.npz").unlink(missing_ok=True)
        del self.model
        run.cached(_MODEL, lambda path: self._fix_base(run, path))

    def _train_base(self, run: Run, path: Path) -> None:
        if self.settings.base is None:
            run.facts["losses"]["base"] = self.task.train_base(
                self.model, self.settings, self.task.splits.train, **self.runtime(run, "base")
            )
        self.model.save(path)

    def _fix_base(self, run: Run, path: Path) -> None:
        base = run.load(_BASE)
        scores = self._choose_thresholds(run, "base", base)
        fixed = self.debias(run, base, self._name, guard=self._cluster.is_chief, base_scores=scores)
        self._choose_thresholds(run, self._name, fixed.model, fixed.scores)
        weights = pd.DataFrame(columns=["identity", "intent", "label", "weight"])
        weights = weights if fixed.weights is None else fixed.weights.reset_index()
        write_table(weights, run.draft / _WEIGHTS)
        for name, kept in ((STRONGEST, fixed.strongest), ("rejected.keras", fixed.rejected)):
            if fixed.choice and kept is not None:
                run.cached(name, kept.save)
        fixed.model.save(path)

    def _choose_thresholds(
        self, run: Run, name: str, model: Any, scores: np.ndarray | None = None
    ) -> np.ndarray:
        """Notes a model's thresholds, and returns the validation scores they were chosen on."""
        from rdi_tf.models.scorer import Scorer

        validation = self.task.splits.validation
        if scores is None:
            scores = Scorer(model).label_scores(validation.text, progress=f"Validating {name}")
        run.facts["thresholds"][name] = self.task.threshold(scores[:, 0])
        if cuts := label_thresholds(scores, validation, self.task.recall):
            run.facts["label_thresholds"][name] = cuts
        return scores

    def models(self, run: Run) -> tuple[dict[str, Any], list[str]]:
        from rdi_tf.models.logits import labels_of

        models = {"base": run.load(_BASE)}
        if self._name != "base":
            models[self._name] = run.load(_MODEL)
        notes = [*self._on_the_method(), *self._on_labels(labels_of(models[self._name]))]
        return models, [*notes, *self.task.splits.overlaps(), *self.settings.unused]

    def write(self, run: Run, models: dict[str, Any], evaluation: Evaluation) -> None:
        """Stores each model's thresholds in its file, and exports the last one if it passed."""
        from rdi_tf.export.saved_model import export_saved_model

        thresholds, by_label = run.facts["thresholds"], run.facts["label_thresholds"]
        for file, name in ((_BASE, "base"), (_MODEL, self._name)):
            with staged(run.draft / file) as copy:
                shutil.copyfile(run.draft / file, copy)
                add_thresholds(copy, thresholds[name], by_label.get(name, {}))
        self._measure_first_window(run, models[self._name], evaluation)
        shutil.rmtree(run.draft / "serving", ignore_errors=True)
        if not run.facts["status"]:  # A server takes the newest version that it finds.
            export_saved_model(
                models[self._name],
                run.draft / "serving",
                threshold=thresholds[self._name],
                text_feature=getattr(self.settings, "text_column", None),
                evaluation=evaluation,
                name=self._name,
                training=self._on_the_training(run.facts["guard"]),
            )

    def _measure_first_window(self, run: Run, model: Any, evaluation: Evaluation) -> None:
        """Measures the last model as Transformers would serve it, if that cuts any test comment."""
        import tensorflow as tf

        from rdi_tf.models.classifier import TextClassifier
        from rdi_tf.models.imported import ImportedClassifier
        from rdi_tf.models.scorer import Scorer

        name, test, rows = self._name, evaluation.test, evaluation.scored
        cuts = type(model) in (TextClassifier, ImportedClassifier) and not model.truncate
        if test is None or rows is None or not cuts:
            return
        chunks = (list(test.text[at : at + CHUNK_ROWS]) for at in range(0, len(test), CHUNK_ROWS))
        lengths = [model.tokenizer.tokenize(tf.constant(chunk)).row_lengths() for chunk in chunks]
        if (long := np.concatenate(lengths) > model.max_length - 2).any():
            scores = rows.scores[name].copy()
            model.truncate = True
            scores[long] = Scorer(model)(test.text[long])
            model.truncate = False
            test = dataclasses.replace(test, other_labels=None, label_names=())
            cut = {name: evaluation.thresholds[name]}
            found = measure({name: scores}, test, thresholds=cut, templates=self.task.templates)
            write_table(found.metrics, run.draft / FIRST_WINDOW)

    def outcome(self, run: Run, remarks: list[str]) -> Outcome:
        """Adds the guard's choice and the next command."""
        found, remarks = super().outcome(run, remarks), remarks or [*self.settings.unused]
        if guard := run.record["guard"]:
            remarks.append(guard["summary"])
            if not guard.get("met", True) and (run.folder / STRONGEST).is_file():
                remarks.append("rdi-tf dial keeps part of the fix all the same, with no training.")
        if found.status:
            remarks.append(f"To see every check: rdi-tf gate {shlex.quote(self.settings.out)}")
        return dataclasses.replace(found, remarks=remarks)

    def _on_the_method(self) -> list[str]:
        """Tells the report's reader what the second model is."""
        recipe, notes = self.settings.recipe, []
        if recipe.trains:
            most = "" if recipe.budget is None else "up to "
            trained = f"base after {most}{recipe.steps} more steps"
            if recipe.passes > 1:
                trained += f", repeated {recipe.passes} times"
            if recipe.from_start:
                trained = "a model trained from the same start as base, and for as long"
            if recipe.ensemble:
                trained = f"the mean of base and {trained}"
            notes.append(f"{self._name} is {trained}.")
        if recipe.objectives and recipe.replay and not recipe.from_start:
            notes.append(
                "Those steps also replay real rows, which alone can raise accuracy. "
                "--method control shows by how much."
            )
        return notes

    def _on_labels(self, outputs: tuple[str, ...]) -> list[str]:
        """Names the model's `outputs` that the data lacks, and the labels with no positive row."""
        validation, notes = self.task.splits.validation, []
        names = validation.label_names
        if lacking := outputs[max(len(names), 1) :]:
            notes.append(
                f"The main label is {outputs[0]}. The data has no column for {', '.join(lacking)}, "
                "so those scores were held near the base's, and their errors are not measured."
            )
        if absent := [name for name in names if not validation.for_label(name).positive.any()]:
            notes.append(
                f"No validation comment is {' or '.join(absent)}, so its threshold is 0.5."
            )
        return notes

    def _on_the_training(self, guard: dict[str, Any] | None) -> list[str]:
        """Tells the model card where the exported model comes from."""
        settings = self.settings
        start = settings.base or settings.encoder
        name = start if start.startswith(files.HUB) else Path(start).name
        return [
            f"Started from {name}, whose own training data is not described here.",
            f"Trained with the method {settings.method} on {self.task.training_summary}.",
            *([guard["summary"]] if guard else []),
        ]


def dial(source: str, share: float, out: str, overwrite: bool = False) -> Outcome:
    """Evaluates and exports the run in `source` with `share` of its fix, on the same data."""
    if not 0 < share <= 1:
        raise InputError(f"--share is {share}; it must be above 0 and at most 1.")
    earlier = Run(Path(files.local(source)))
    if not (record := earlier.record):
        raise InputError(f"{source}: this is not the folder of a finished run.")
    if not (earlier.folder / STRONGEST).is_file():
        raise InputError(
            f"{source}: it has no {STRONGEST}. Only a guarded run that fine-tunes its base has a "
            "dial."
        )
    changes = {"out": out, "overwrite": overwrite, "strategy": "one-device"}
    with claim(out, RECORD, overwrite) as run:
        try:
            task = Toxicity(Settings(**record["settings"] | changes))
        except InputError as error:
            raise InputError(f"{error} The dial reads the files that {source} names.") from error
        now = task.data_fingerprints()
        began = {name: record["inputs"].get(name) for name in now}
        if change := fingerprints.difference(began, now, "run"):
            raise InputError(f"{source}: {change}. Put it back.")
        if not record["synthetic"]:
            task = task.with_splits(task.splits.without_repeats())
        return _Dialled(task, earlier, share).carry_out(run)


class _Dialled(_Training):
    """Takes its models from a finished run, in place of training them."""

    def __init__(self, task: Task, earlier: Run, share: float) -> None:
        inputs = earlier.record["inputs"] | {"the dial": share}
        super().__init__(task, inputs, Cluster("one-device"), earlier.record["synthetic"])
        self._earlier, self._share = earlier, share

    def load(self) -> Any:
        from rdi_tf.models.loading import load_model
        from rdi_tf.training.guard import dial

        folder = self._earlier.folder
        base, strongest = (load_model(folder / end, compile=False) for end in (_BASE, STRONGEST))
        return dial(base, strongest, self._share)

    def train(self, run: Run) -> None:
        folder, record = self._earlier.folder, self._earlier.record
        for name in (_BASE, STRONGEST, INTENT, TRADE_OFF, _WEIGHTS):
            if (folder / name).is_file():
                shutil.copyfile(folder / name, run.draft / name)
        run.note(**{name: record[name] for name in (*run.facts, "precision") if name in record})
        run.facts["guard"] = {"budget": record["guard"]["budget"], "dial": self._share}
        self._choose_thresholds(run, self._name, self.model)
        run.cached(_MODEL, self.model.save)
